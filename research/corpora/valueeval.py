"""Touché23-ValueEval (Mirzakhmedova et al., 2023)."""

import csv
from pathlib import Path

from research.corpora.records import Record, read_rows

_STANCES = {"in favor of": "favor", "in favour of": "favor", "against": "against"}


def _by_id(path: Path) -> dict[str, dict[str, str]]:
    rows = read_rows(path, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {row.pop("Argument ID"): row for row in rows}


def _numbers(cells: dict[str, str]) -> dict[str, float]:
    return {label: float(cell) for label, cell in cells.items()}


def read_valueeval(data: Path, split: str) -> list[Record]:
    """`split` is "training", "validation" or "test"; the test split has no finer values."""
    folder = data / "valueeval23"
    labels = _by_id(folder / f"labels-{split}.tsv")
    finer = {} if split == "test" else _by_id(folder / f"level1-labels-{split}.tsv")
    return [
        Record(
            row["Premise"],
            {
                "argument_id": key,
                "conclusion": row["Conclusion"],
                "conclusion_stance": _STANCES[row["Stance"]],
                "finer_values": _numbers(finer.get(key, {})),
            },
            _numbers(labels[key]),
        )
        for key, row in _by_id(folder / f"arguments-{split}.tsv").items()
    ]


def premise_alone(records: list[Record]) -> list[Record]:
    """The arguments without their conclusions, as most users' texts are."""
    return [Record(record.text, {}, record.cats) for record in records]

"""results.csv, and the same table for Excel and Parquet."""

from collections.abc import Iterator
from pathlib import Path

from spacy_stance.run.folder import Run
from spacy_stance.tables import writing
from spacy_stance.tables.cleaning import text_id
from spacy_stance.tables.comments import Comment
from spacy_stance.tables.status import SCORED
from spacy_stance.tables.table import Table, unused_name

_SCORE_COLUMNS = ("stance", "p_favor", "p_against", "p_neutral", "evidence", "values", "campaign")
_ADDED_COLUMNS = ("target", "status", *_SCORE_COLUMNS, "status_detail")
_PARQUET_TYPES = {"row": "int64", "campaign": "int64"} | dict.fromkeys(
    ("p_favor", "p_against", "p_neutral"), "float64"
)


def write_results(run: Run, table: Table, *, xlsx: bool, parquet: bool) -> None:
    columns = result_columns(table)
    writing.write_csv(run.folder / "results.csv", columns, _rows(run, table))
    if xlsx:
        writing.write_xlsx(run.folder / "results.xlsx", columns, _rows(run, table))
    if parquet:
        write_parquet_results(run.folder / "results.parquet", run, table)


def write_parquet_results(path: Path, run: Run, table: Table) -> None:
    writing.write_parquet(path, result_columns(table), _rows(run, table), _PARQUET_TYPES)


def result_columns(table: Table) -> list[str]:
    reserved = {"row", *_ADDED_COLUMNS}
    taken = reserved | {name.casefold() for name in table.columns}
    own = [
        unused_name(name, taken, "_input") if name.casefold() in reserved else name
        for name in table.columns
    ]
    return ["row", *own, *_ADDED_COLUMNS]


def _rows(run: Run, table: Table) -> Iterator[list[writing.Cell]]:
    for comment, cells in zip(run.comments, table.rows, strict=True):
        for target in comment.targets or ("",):
            scores = _score_cells(run, comment, target)
            yield [comment.row, *cells, target, comment.status, *scores, comment.detail]


def _score_cells(run: Run, comment: Comment, target: str) -> list[writing.Cell]:
    if comment.status != SCORED:
        return [None] * len(_SCORE_COLUMNS)
    score = run.scores[text_id(comment.text, target)]
    evidence = comment.text[slice(*score.evidence)] if score.evidence else ""
    return [score.label, *score.probabilities, evidence, "; ".join(score.values), comment.campaign]

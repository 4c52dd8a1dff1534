"""VAST (Allaway and McKeown, 2020), in the authors' layout and in Li et al.'s re-export."""

import csv
import io
import zipfile
from pathlib import Path
from typing import NamedTuple

from research.corpora.records import UPPER_CASE_LABELS, StanceRow, read_rows

FILES = {
    "train": "vast_train.zip",
    "dev": "raw_val_all_onecol.csv",
    "test": "raw_test_all_onecol.csv",
}
_NUMBERED_LABELS = {"0": "against", "1": "favor", "2": "neutral"}
_SUBSETS = {"0": "zero_shot", "1": "few_shot"}
_SYNTHETIC_NEUTRAL = "4"


class VastRow(NamedTuple):
    """A row whose target is lemmatised, and its natural spelling."""

    row: StanceRow
    # The target as its annotator typed it. Synthetic neutrals have none: their `new_topic`
    # is the comment's old topic, which would give the label away.
    spelling: str | None


def read_vast(data: Path, split: str) -> list[VastRow]:
    """`split` is "train", "dev" or "test"."""
    path = data / "vast" / FILES[split]
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive, archive.open(f"{path.stem}.csv") as file:
            table = list(csv.DictReader(io.TextIOWrapper(file, encoding="utf-8", newline="")))
    else:
        table = read_rows(path)
    return [_row(cells) for cells in table]


def read_vast_rows(data: Path, split: str) -> list[StanceRow]:
    """A split's rows, without the spellings."""
    return [row for row, _ in read_vast(data, split)]


def _row(cells: dict[str, str]) -> VastRow:
    subset = _SUBSETS[cells["seen?"]]
    if "post" not in cells:
        label = UPPER_CASE_LABELS[cells["Stance 1"]]
        return VastRow(StanceRow(cells["Tweet"], cells["Target 1"], label, subset), None)
    row = StanceRow(cells["post"], cells["topic_str"], _NUMBERED_LABELS[cells["label"]], subset)
    return VastRow(row, None if cells["type_idx"] == _SYNTHETIC_NEUTRAL else cells["new_topic"])

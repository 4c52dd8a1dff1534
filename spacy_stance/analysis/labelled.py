"""Read people's labels, from a sheet that `sample` wrote or from any file of comments."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from spacy_stance.errors import InputError
from spacy_stance.tables.cleaning import text_id
from spacy_stance.tables.comments import Source, comments_from_table
from spacy_stance.tables.reading import read_table
from spacy_stance.tables.status import SCORED
from spacy_stance.tables.typed_stances import choose_label_column, parse_label

_SHEET_ID = re.compile("t[0-9a-f]{20}")


class Labelled(NamedTuple):
    id: str
    row: int
    text: str
    target: str
    label: str


@dataclass
class LabelledFile:
    rows: list[Labelled]
    # The ID and row number of each line of a sheet that has no label yet.
    blanks: dict[str, int]
    skipped: Counter[str]
    is_sheet: bool


def read_labelled(
    source: Source, label_column: str | None = None, run_targets: tuple[str, ...] = ()
) -> LabelledFile:
    table = read_table(source.path, sheet=source.sheet, encoding=source.encoding)
    label_index = choose_label_column(table, label_column)
    if not source.targets and source.target_column is None:
        if found := table.find({"target"}):
            source = replace(source, target_column=table.columns[found[0]])
        else:
            source = replace(source, targets=run_targets)
    if len(source.targets) + (source.target_column is not None) != 1:
        raise InputError(
            "A label is toward one target. Give one --target, or a column named 'target' "
            "or by --target-column."
        )
    ids = [[row[i].strip().lower() for row in table.rows] for i in table.find({"id"})]
    is_sheet = bool(ids) and all(map(_SHEET_ID.fullmatch, ids[0]))
    result = LabelledFile([], {}, Counter(), is_sheet)
    comments = comments_from_table(source, table).comments
    for index, (comment, cells) in enumerate(zip(comments, table.rows, strict=True)):
        target = next(iter(comment.targets), "")
        # A spreadsheet may have altered the text, but not the ID.
        key = ids[0][index] if is_sheet else text_id(comment.text, target)
        if (label := parse_label(cells[label_index], comment.row)) is None:
            result.blanks[key] = comment.row
            result.skipped["no label"] += 1
        elif comment.status == SCORED or (is_sheet and comment.text and target):
            result.rows.append(Labelled(key, comment.row, comment.text, target, label))
        else:
            result.skipped[comment.status] += 1
    if not result.rows:
        raise InputError(
            f"No comment in {source.path.name} has a label in the column "
            f"{table.columns[label_index]!r}. Write favor, against or neutral there."
        )
    return result

"""From a table to comments: each row's text, targets, weight and status."""

import functools
from dataclasses import dataclass
from pathlib import Path

from spacy_stance.errors import InputError
from spacy_stance.limits import check_target
from spacy_stance.tables.attachments import ATTACHMENT_NAMES, Attachments
from spacy_stance.tables.cleaning import clean_text
from spacy_stance.tables.columns import choose_text_column
from spacy_stance.tables.reading import read_table
from spacy_stance.tables.status import SCORED, marked_statuses, text_status
from spacy_stance.tables.table import Table
from spacy_stance.tables.weights import WEIGHT_NAMES, parse_weight

_WITHOUT_TEXT = {"empty", "attachment_only"}


@dataclass(frozen=True)
class Source:
    """A file, and what the user said about it."""

    path: Path
    targets: tuple[str, ...] = ()
    target_column: str | None = None
    text_column: str | None = None
    weight_column: str | None = None
    by: tuple[str, ...] = ()
    attachments: Path | None = None
    sheet: str | None = None
    encoding: str | None = None

    def require_target(self) -> None:
        if not self.targets and self.target_column is None:
            raise InputError('Say what the stance is toward: --target "…" or --target-column NAME.')


@dataclass(slots=True)
class Comment:
    row: int
    text: str
    status: str
    detail: str
    targets: tuple[str, ...]
    weight: int
    groups: tuple[str, ...]
    campaign: int | None = None


@dataclass
class Intake:
    """A source as it was understood, with its columns under their own names."""

    source: Source
    table: Table
    comments: list[Comment]
    targets: tuple[str, ...]
    text_column: str
    target_column: str | None
    weight_column: str | None
    by: list[str]


def read_comments(source: Source) -> Intake:
    table = read_table(source.path, sheet=source.sheet, encoding=source.encoding)
    return comments_from_table(source, table)


def comments_from_table(source: Source, table: Table, first_row: int = 1) -> Intake:
    for given in source.targets:
        check_target(given)
    targets = tuple(dict.fromkeys(" ".join(given.split()) for given in source.targets))
    target = table.index(source.target_column) if source.target_column else None
    weight = next(iter(table.find(WEIGHT_NAMES)), None)
    if source.weight_column:
        weight = table.index(source.weight_column)
    by = [table.index(name) for name in source.by]
    exclude = {i for i in (target, weight, *by) if i is not None}
    text = choose_text_column(table, source.text_column, exclude)

    comments = []
    spellings = {name.casefold(): name for name in targets}
    for number, (row, content) in enumerate(
        zip(table.rows, _contents(table, text, source.attachments), strict=True), start=first_row
    ):
        count = 1 if weight is None else parse_weight(row[weight], number, table.columns[weight])
        comment = Comment(number, *content, targets, count, tuple(row[i].strip() for i in by))
        if target is not None:
            _add_target(comment, row[target], spellings)
        comments.append(comment)
    return Intake(
        source,
        table,
        comments,
        targets,
        table.columns[text],
        None if target is None else table.columns[target],
        None if weight is None else table.columns[weight],
        [table.columns[i] for i in by],
    )


def _contents(table: Table, column: int, folder: Path | None) -> list[tuple[str, str, str]]:
    """Return each row's text, status and any detail of that status."""
    attachments = Attachments(folder, table) if folder else None
    link_columns = table.find(ATTACHMENT_NAMES)
    marked = marked_statuses(table)
    judge = functools.cache(text_status)
    contents = []
    for index, row in enumerate(table.rows):
        text, detail = clean_text(row[column]), table.unreadable.get(index, "")
        status = "unreadable" if detail else marked.get(index) or judge(text)
        if status == "empty" and any(row[i].strip() for i in link_columns):
            status = "attachment_only"
        attached = attachments.read(row) if attachments and status in _WITHOUT_TEXT else None
        if attached:
            text, detail = clean_text(attached[0]), attached[1]
            status = "unreadable" if detail and not text else judge(text)
        # One string where nothing changed keeps a large file in memory once.
        contents.append((row[column] if text == row[column] else text, status, detail))
    return contents


def _add_target(comment: Comment, cell: str, spellings: dict[str, str]) -> None:
    target = " ".join(cell.split())
    try:
        check_target(target)
    except InputError as error:
        comment.detail = comment.detail or str(error)
        if not comment.targets and comment.status == SCORED:
            comment.status = "no_target"
        return
    target = spellings.setdefault(target.casefold(), target)
    comment.targets = tuple(dict.fromkeys((*comment.targets, target)))

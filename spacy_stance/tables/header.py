"""Find the header in a grid of cells, below any title, and make a table of what follows."""

import re
from collections import Counter
from statistics import median_high

from spacy_stance.errors import InputError
from spacy_stance.tables.columns import TEXT_NAMES
from spacy_stance.tables.table import Table, fold, shorten, unused_name

ROWS_SEARCHED = 30
_TITLE_ROWS = 3
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/TZ -]*")
_PROMPT = re.compile(r"\?|\b(please|you|your|tell|explain|describe|other|etc)\b", re.IGNORECASE)


def table_from_grid(grid: list[list[str]], name: str) -> Table:
    rows = [row for row in grid if any(map(str.strip, row))]
    if not rows:
        raise InputError(f"{name} is empty.")
    start = find_header(rows[:ROWS_SEARCHED])
    header, body = rows[start], rows[start + 1 :]
    if _is_data(header):
        raise InputError(
            f"{name} seems to have no header: it starts with {shorten(', '.join(header))!r}. "
            "Add a first row that names the columns, with 'comment' above the comments."
        )
    notes = [
        f"Skipped above the header: {shorten(' '.join(_filled(row)))!r}" for row in rows[:start]
    ]
    if len(rows) < len(grid):
        notes.append(f"Skipped blank rows: {len(grid) - len(rows):,}")
    questions: list[str] = []
    if extra := _qualtrics_rows(header, body):
        questions, body = body[0], body[extra:]
        notes.append(f"Qualtrics export with {extra + 1} header rows")
    elif body and "Open-Ended Response" in body[0]:
        questions, body = body[0], body[1:]
        notes.append("SurveyMonkey export with 2 header rows")
    if len(header) > 1 and (repeats := body.count(header)):
        body = [row for row in body if row != header]
        notes.append(f"Skipped repeats of the header: {repeats:,}")

    used = {i for row in (header, *body) for i, cell in enumerate(row) if cell.strip()}
    kept = sorted(used)

    def fit(row: list[str]) -> list[str]:
        return row if len(row) == len(kept) == kept[-1] + 1 else [_cell(row, i) for i in kept]

    names = unique_names(fit(header))
    return Table(names, [fit(row) for row in body], notes, fit(questions) if questions else [])


def find_header(rows: list[list[str]]) -> int:
    """Return the index of the header among the first rows of a grid, none of them blank."""
    widths = [len(_filled(row)) for row in rows]
    ends = [max(i for i, cell in enumerate(row) if cell.strip()) for row in rows]
    # Titles and lines such as "Exported: 3 May" are narrow, and stop short of the last column.
    usual = median_high(widths[1:] or widths)
    narrow = max(2, usual // 2)
    first_wide = next((i for i, width in enumerate(widths) if width > narrow), len(rows) - 1)
    candidates = [i for i in range(first_wide + 1) if looks_like_header(rows[i])]
    named = [i for i in candidates if has_text_name(rows[i])]
    wide = [i for i in candidates if widths[i] > 1 and widths[i] >= min(usual, narrow + 1)]
    spanning = [i for i in candidates if 0 < ends[i] == max(ends)]
    # A name such as "comment" settles it, unless it is a title itself or lies among the data.
    for index in named:
        is_title = widths[index] == 1 and usual > 1
        if not is_title and (index <= _TITLE_ROWS or widths[index] > narrow):
            return index
    return min(wide + spanning, default=0)


def looks_like_header(row: list[str]) -> bool:
    cells = _filled(row)
    numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(cell)) for cell in cells)
    return numbers == 0 or (len(cells) > 2 and has_text_name(row))


def has_text_name(row: list[str]) -> bool:
    return any(fold(cell) in TEXT_NAMES for cell in row if len(cell) < 40)


def _is_data(row: list[str]) -> bool:
    """Taking a first comment for a header would lose it."""
    if has_text_name(row):
        return False
    sentence = any(cell[-1] in ".!" and " " in cell and len(cell) > 15 for cell in _filled(row))
    prompt = any(_PROMPT.search(cell) for cell in row)
    return bool(_NUMBER_OR_DATE.fullmatch(_filled(row)[0])) or (sentence and not prompt)


def _qualtrics_rows(header: list[str], body: list[list[str]]) -> int:
    if len(body) > 1 and any(cell.startswith('{"ImportId"') for cell in body[1]):
        return 2
    # Qualtrics' Excel export has the row of questions but not the row of import IDs.
    pairs = zip(header, body[0] if body else [], strict=False)
    return int(any(fold(code) == fold(question) == "responseid" for code, question in pairs))


def unique_names(header: list[str]) -> list[str]:
    """Name blank columns by their position, and number repeated names."""
    names: list[str] = []
    taken: set[str] = set()
    seen: Counter[str] = Counter()
    for position, cell in enumerate(header, start=1):
        name = cell.strip() or f"column {position}"
        seen[name.casefold()] += 1
        count = seen[name.casefold()]
        names.append(unused_name(name if count == 1 else f"{name} {count}", taken, "_"))
        taken.add(names[-1].casefold())
    return names


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _cell(row: list[str], index: int) -> str:
    return row[index] if index < len(row) else ""

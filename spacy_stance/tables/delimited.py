"""CSV and TSV files, whatever their separator."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from spacy_stance.errors import InputError
from spacy_stance.tables import sizes
from spacy_stance.tables.decoding import read_text
from spacy_stance.tables.header import (
    ROWS_SEARCHED,
    find_header,
    has_text_name,
    table_from_grid,
)
from spacy_stance.tables.table import Table

_SINGLE_COLUMN = "\x1f"
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def read_delimited(path: Path, encoding: str | None = None) -> Table:
    text, encoding = read_text(path, encoding)
    csv.field_size_limit(max(csv.field_size_limit(), sizes.MAX_CELL_CHARACTERS))
    if hint := re.match(r'"?sep=([,;\t|])"?[,;\t]*(?=[\r\n])', text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = _choose_separator(text.removesuffix("\x1a"))
    table = table_from_grid(_read_grid(path, text.removesuffix("\x1a"), separator), path.name)
    layout = f"separated by {_SEPARATORS[separator]}" if separator in _SEPARATORS else "one column"
    table.notes.insert(0, f"Text in {encoding}, {layout}")
    return table


def _lines(text: str) -> Iterator[str]:
    # str.splitlines would also break at form feeds and Unicode's separators.
    return (line[0] for line in _LINE.finditer(text))


def _first_rows(text: str, separator: str) -> list[list[str]]:
    rows = csv.reader(_lines(text[:1_000_000]), delimiter=separator, skipinitialspace=True)
    return list(islice((row for row in rows if any(map(str.strip, row))), ROWS_SEARCHED))


def _choose_separator(text: str) -> str:
    """Prefer a header that names a text column, then rows as wide as their header.

    csv.Sniffer is misled by titles and by the commas in prose.
    """
    best, best_score = _SINGLE_COLUMN, (False, 0.0, 0)
    for separator in (_SINGLE_COLUMN, *_SEPARATORS):
        if not (rows := _first_rows(text, separator)):
            continue
        start = find_header(rows)
        header = rows[start]
        named = has_text_name(header)
        matching = sum(len(row) == len(header) for row in rows[start:])
        # Below a first line without commas, "Yes, do" is a comment and not a header.
        prose = f"{header[0]}{separator} " in text[:100_000] or matching < len(rows) - start
        score = (named, matching / len(rows), len(header))
        if separator == _SINGLE_COLUMN:
            best_score = (named, 0.0, 1)
        elif len(header) > 1 and (named or start == 0 or not prose) and score > best_score:
            best, best_score = separator, score
    return best


def _read_grid(path: Path, text: str, separator: str) -> list[list[str]]:
    first = _first_rows(text, separator)
    header = first[find_header(first)] if first else []
    spaced = len(header) > 1 and f"{separator} " in next(_lines(text))
    reader = csv.reader(_lines(text), delimiter=separator, strict=True, skipinitialspace=spaced)
    grid: list[list[str]] = []
    line, in_body = 1, False
    try:
        for row in reader:
            if in_body and any(map(str.strip, row[len(header) :])):
                raise InputError(
                    f"{path.name}, line {line}: {len(row)} cells under a header of {len(header)}. "
                    f"A cell that holds {separator!r} must be in double quotes."
                )
            in_body = in_body or [cell.lstrip(" ") for cell in row] == header
            grid.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is over the limit of {sizes.MAX_CELL_CHARACTERS:,} characters"
        elif separator == "\t" and (plain := _unquoted_tab_grid(text, len(header))):
            return plain
        else:
            cause = 'a quoted cell does not end properly (a quote inside one is written "")'
        raise InputError(f"{path.name}, line {line}: {cause}.") from error
    sizes.check_size(path, len(grid) * len(header), sizes.MAX_CELLS, "cells")
    return grid


def _unquoted_tab_grid(text: str, width: int) -> list[list[str]] | None:
    """Plain TSV has no quoting: one record a line, and a quote is an ordinary character."""
    grid = [line.rstrip("\r\n").split("\t") for line in _lines(text) if line.strip()]
    return grid if all(len(row) == width for row in grid) else None

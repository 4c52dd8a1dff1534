"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from spacy_stance.errors import InputError
from spacy_stance.tables import sizes
from spacy_stance.tables.header import ROWS_SEARCHED, has_text_name, table_from_grid
from spacy_stance.tables.table import Table, cell_text, fold


def read_workbook(path: Path, sheet: str | None = None) -> Table:
    sizes.check_unpacked_size(path, sizes.MAX_UNPACKED_BYTES)
    with warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it drops; only values are read here.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(openpyxl.load_workbook(path, read_only=True)) as book:
            title, count = _choose_sheet(path, book, sheet), len(book.sheetnames)
            grid, has_formulas = _read_cells(path, book[title])
        if has_formulas:
            with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
                computed, _ = _read_cells(path, book[title])
            # A comment that starts with "=" is saved by some tools as a formula with no value.
            grid = [
                [value or typed for value, typed in zip(values, row, strict=True)]
                for values, row in zip(computed, grid, strict=True)
            ]
    table = table_from_grid(grid, path.name)
    table.notes.insert(0, f"Excel sheet {title!r}" + (f", one of {count}" if count > 1 else ""))
    return table


def _choose_sheet(path: Path, book: Any, wanted: str | None) -> str:
    for sheet in book.worksheets:
        # Exporters often declare a wrong extent, and openpyxl would stop there.
        sheet.reset_dimensions()
    if wanted is None:
        titles = [
            sheet.title
            for sheet in book.worksheets
            if sheet.sheet_state == "visible" and any(map(any, _values(sheet, sizes.EXCEL_ROWS)))
        ]
        if not titles:
            raise InputError(f"{path.name} is empty.")
        titles = [title for title in titles if _names_comments(book[title])] or titles
    else:
        titles = [sheet.title for sheet in book.worksheets if fold(sheet.title) == fold(wanted)]
    if len(titles) != 1:
        names = ", ".join(map(repr, book.sheetnames))
        raise InputError(f"{path.name} has the sheets {names}. Choose one with --sheet.")
    return titles[0]


def _values(sheet: Any, rows: int) -> Iterator[tuple[object, ...]]:
    return islice(sheet.iter_rows(values_only=True), rows)


def _names_comments(sheet: Any) -> bool:
    """Tell a sheet of comments from a cover sheet or a code book."""
    rows = _values(sheet, ROWS_SEARCHED)
    return any(has_text_name([cell_text(value) for value in row]) for row in rows)


def _read_cells(path: Path, sheet: Any) -> tuple[list[list[str]], bool]:
    sheet.reset_dimensions()
    grid, has_formulas, width = [], False, 1
    for row in sheet.iter_rows():
        grid.append([_displayed(cell) for cell in row])
        has_formulas = has_formulas or any(cell.data_type == "f" for cell in row)
        width = max(width, len(row))
        sizes.check_size(path, len(grid), sizes.EXCEL_ROWS, "rows")
        sizes.check_size(path, len(grid) * width, sizes.MAX_CELLS, "cells")
    return grid, has_formulas


def _displayed(cell: Any) -> str:
    if cell.data_type == "f" and not isinstance(cell.value, str):
        return ""
    if isinstance(cell.value, str):
        return cell_text(unescape(cell.value))
    text = cell_text(cell.value)
    # The number 7 in the format 000 was typed, and is shown, as 007.
    if text.isdigit() and re.fullmatch("0+", cell.number_format or ""):
        return text.zfill(len(cell.number_format))
    return text

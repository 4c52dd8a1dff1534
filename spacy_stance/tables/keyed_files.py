"""JSON Lines and Parquet files, whose records name their own columns."""

import json
import re
from pathlib import Path

from spacy_stance.errors import InputError
from spacy_stance.tables import sizes
from spacy_stance.tables.decoding import read_text
from spacy_stance.tables.extras import import_extra
from spacy_stance.tables.table import Table, cell_text

MAX_NESTING = 20


def read_json_lines(path: Path, encoding: str | None = None) -> Table:
    text, encoding = read_text(path, encoding)
    records: list[dict[str, str]] = []
    columns: dict[str, None] = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if not line.strip():
            continue
        try:
            # Decimals stay as typed.
            record = json.loads(line, parse_float=str, strict=False)
            if not isinstance(record, dict):
                raise ValueError("each line must be one object in braces")
            records.append(_flatten(record))
        except RecursionError as error:
            raise InputError(
                f"{path.name}, line {number}: nested more than {MAX_NESTING} levels deep."
            ) from error
        except ValueError as error:
            reason = getattr(error, "msg", error)
            raise InputError(f"{path.name}, line {number}: not JSON Lines ({reason}).") from error
        columns.update(dict.fromkeys(records[-1]))
        sizes.check_size(path, len(records) * len(columns), sizes.MAX_CELLS, "cells")
    rows = [[record.get(column, "") for column in columns] for record in records]
    return Table(list(columns), rows, [f"JSON Lines in {encoding}"])


def _flatten(record: dict[str, object], prefix: str = "", depth: int = 1) -> dict[str, str]:
    if depth > MAX_NESTING:
        raise RecursionError
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells.update(_flatten(value, f"{prefix}{key}.", depth + 1))
        else:
            cells[cell_text(prefix + key)] = cell_text(value)
    return cells


def read_parquet(path: Path) -> Table:
    with import_extra("pyarrow.parquet", "parquet").ParquetFile(path) as file:
        metadata = file.metadata
        size = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
        sizes.check_size(path, size, sizes.MAX_UNPACKED_BYTES, "bytes when unpacked")
        sizes.check_size(path, metadata.num_rows * metadata.num_columns, sizes.MAX_CELLS, "cells")
        rows: list[list[str]] = []
        size = 0
        for batch in file.iter_batches(batch_size=256):
            # The declared size counts a repeated value once.
            size += batch.nbytes
            sizes.check_size(path, size, sizes.MAX_UNPACKED_BYTES, "bytes when unpacked")
            columns = [map(cell_text, column.to_pylist()) for column in batch.columns]
            rows.extend(map(list, zip(*columns, strict=True)))
        return Table(file.schema_arrow.names, rows, ["Parquet"])

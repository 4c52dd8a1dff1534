"""The one way in for users' files."""

import hashlib
from pathlib import Path

from spacy_stance.errors import InputError
from spacy_stance.tables import sizes
from spacy_stance.tables.delimited import read_delimited
from spacy_stance.tables.documents import list_documents, read_folder
from spacy_stance.tables.keyed_files import read_json_lines, read_parquet
from spacy_stance.tables.table import Table


def read_table(
    path: Path, *, sheet: str | None = None, encoding: str | None = None, allow_empty: bool = False
) -> Table:
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    if path.is_dir():
        table = read_folder(path, encoding)
    else:
        sizes.check_size(path, path.stat().st_size, sizes.MAX_FILE_BYTES, "bytes")
        table = _read_file(path, sheet, encoding)
    if not table.rows and not allow_empty:
        raise InputError(f"{path.name} holds no comments: it has no rows below a header.")
    longest = max((max(map(len, row), default=0) for row in table.rows), default=0)
    sizes.check_size(path, longest, sizes.MAX_CELL_CHARACTERS, "characters in one cell")
    return table


def _read_file(path: Path, sheet: str | None, encoding: str | None) -> Table:
    suffix = path.suffix.lower()
    if suffix in {".csv", ".tsv", ".tab", ".txt"}:
        return read_delimited(path, encoding)
    if suffix in {".jsonl", ".ndjson"}:
        return read_json_lines(path, encoding)
    if suffix not in {".xlsx", ".xlsm", ".parquet"}:
        raise InputError(
            f"{path.name} is not a type that can be read. Give a .csv, .tsv, .xlsx, .jsonl or "
            ".parquet file, or a folder of .txt, .docx and .pdf files."
        )
    try:
        if suffix == ".parquet":
            return read_parquet(path)
        from spacy_stance.tables.workbook import read_workbook

        return read_workbook(path, sheet)
    except InputError:
        raise
    except Exception as error:  # Both libraries raise many kinds for a damaged file.
        raise InputError(
            f"{path.name} is damaged, password-protected or not really a {suffix} file ({error})."
        ) from error


def checksum(path: Path) -> str:
    """Return a file's SHA-256, or that of a folder's files in the order of their names."""
    digest = hashlib.sha256()
    for file_path in list_documents(path) if path.is_dir() else [path]:
        with file_path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()

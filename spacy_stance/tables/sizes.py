"""Size limits on users' files, checked before the costly work of reading them."""

import zipfile
from pathlib import Path
from typing import IO

from spacy_stance.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_DOCUMENT_BYTES = 100_000_000
MAX_CELL_CHARACTERS = 10_000_000
MAX_CELLS = 100_000_000
MAX_NESTING = 20
MAX_PDF_PAGES = 2_000
EXCEL_ROWS = 1_048_576


def check_size(path: Path, size: int, limit: int, unit: str) -> None:
    """Refuse a file whose size, counted in `unit`, is over the limit."""
    if size > limit:
        raise InputError(
            f"{path.name} is too large: {size:,} {unit}, and the limit is {limit:,}. "
            "Split it into smaller files."
        )


def check_unpacked_size(path: Path, limit: int, content: IO[bytes] | None = None) -> None:
    """Check an XLSX, ODS or DOCX file. zipfile never yields more than a member's declared size."""
    with zipfile.ZipFile(content or path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    check_size(path, size, limit, "bytes when unpacked")

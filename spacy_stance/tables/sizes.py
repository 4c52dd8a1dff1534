"""Size limits on users' files, checked before the costly work of reading them."""

import zipfile
from pathlib import Path

from spacy_stance.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_DOCUMENT_BYTES = 100_000_000
MAX_CELL_CHARACTERS = 10_000_000
MAX_CELLS = 100_000_000
MAX_PDF_PAGES = 2_000
EXCEL_ROWS = 1_048_576


def check_size(path: Path, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(
            f"{path.name} is too large: {size:,} {unit}, and the limit is {limit:,}. "
            "Split it into smaller files."
        )


def check_unpacked_size(path: Path, limit: int) -> None:
    """Check an XLSX or DOCX file. zipfile never yields more than a member's declared size."""
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    check_size(path, size, limit, "bytes when unpacked")

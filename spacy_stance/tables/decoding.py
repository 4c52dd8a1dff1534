"""Bytes to text."""

from pathlib import Path

from bs4 import UnicodeDammit

from spacy_stance.errors import InputError


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """Return a file's text and its encoding: a byte-order mark's, UTF-8 or Windows-1252."""
    data = path.read_bytes()
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{path.name} cannot be read as {encoding}: {error}.") from error
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if text[:1000].count("\0") > 5:
        raise InputError(
            f"{path.name} is not a text file, or is UTF-16 without a byte-order mark. "
            "Save it as CSV UTF-8, or name its encoding with --encoding."
        )
    return text, decoded.original_encoding or "utf-8"

"""TXT, DOCX and PDF files, each of which is one comment."""

from pathlib import Path

from spacy_stance.errors import InputError
from spacy_stance.tables import sizes
from spacy_stance.tables.decoding import read_text
from spacy_stance.tables.extras import MissingExtraError, import_extra
from spacy_stance.tables.table import Table, cell_text

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def list_documents(folder: Path) -> list[Path]:
    """List the files under a folder, less hidden ones and those that systems leave behind."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(
            part.startswith((".", "~$")) or part.casefold() in _SYSTEM_FILES
            for part in path.relative_to(folder).parts
        )
    )


def read_folder(folder: Path, encoding: str | None = None) -> Table:
    table = Table(["file", "text"], [], ["A folder with one comment in each file"])
    for index, path in enumerate(list_documents(folder)):
        text, problem = read_document(path, encoding)
        table.rows.append([cell_text(path.relative_to(folder).as_posix()), text])
        if problem:
            table.unreadable[index] = problem
    return table


def read_document(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """Return a document's text and "", or "" and the reason why it cannot be read."""
    try:
        return cell_text(_extract(path, encoding)), ""
    except MissingExtraError:
        raise
    except InputError as error:
        return "", cell_text(str(error))
    except Exception as error:  # The parsers raise many kinds, and one bad file must not end a run.
        return "", cell_text(f"{path.name} is damaged or locked ({type(error).__name__}).")


def _extract(path: Path, encoding: str | None) -> str:
    sizes.check_size(path, path.stat().st_size, sizes.MAX_DOCUMENT_BYTES, "bytes")
    match path.suffix.lower():
        case ".txt":
            text = read_text(path, encoding)[0]
        case ".docx":
            sizes.check_unpacked_size(path, sizes.MAX_DOCUMENT_BYTES)
            body = import_extra("docx", "documents").Document(str(path)).element.body
            text = "\n".join(paragraph.text for paragraph in body.xpath(".//w:p"))
            if not text.strip() and body.xpath(".//w:drawing"):
                raise InputError(f"{path.name} holds pictures but no text.")
        case ".pdf":
            pages = import_extra("pypdf", "documents").PdfReader(path).pages
            sizes.check_size(path, len(pages), sizes.MAX_PDF_PAGES, "pages")
            text = "\n".join(page.extract_text() for page in pages)
            if not text.strip():
                raise InputError(f"{path.name} has no text layer. A scan needs OCR first.")
        case _:
            raise InputError(f"{path.name} is not a TXT, DOCX or PDF file.")
    sizes.check_size(path, len(text), sizes.MAX_CELL_CHARACTERS, "characters")
    return text

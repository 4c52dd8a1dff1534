"""Match rows to attachments that the user has downloaded. Nothing is fetched."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import unquote

from spacy_stance.errors import InputError
from spacy_stance.tables.documents import list_documents, read_document
from spacy_stance.tables.table import Table

ATTACHMENT_NAMES = {"attachment", "attachments", "attachmentfile", "attachmentfiles"}
_ID_NAMES = {"commentid", "documentid", "id", "responseid"}


class Attachments:
    """An index of one folder. Cells are only looked up in it, so they cannot lead outside."""

    def __init__(self, folder: Path, table: Table) -> None:
        if not folder.is_dir():
            raise InputError(f"--attachments needs a folder, and {folder} is not one.")
        self._id_columns = table.find(_ID_NAMES)
        self._link_columns = table.find(ATTACHMENT_NAMES)
        if not self._id_columns and not self._link_columns:
            raise InputError("--attachments needs an 'ID', 'Document ID' or 'Attachments' column.")
        self._by_id: dict[str, list[Path]] = defaultdict(list)
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for path in list_documents(folder):
            stem = path.stem.casefold()
            owners = {stem, *(stem[: gap.start()] for gap in re.finditer("[_ ]", stem))}
            if path.parent != folder:
                owners.add(path.parent.name.casefold())
            for owner in owners:
                self._by_id[owner].append(path)
            self._by_name[path.name.casefold()].append(path)
        self._mentions = Counter(name for row in table.rows for name in set(self._listed(row)))

    def read(self, row: list[str]) -> tuple[str, str] | None:
        """Return the text of a row's attachments and what was left out, or None if none is here."""
        paths = self._paths(row)
        if not paths:
            return None
        texts, problems = zip(*map(read_document, paths), strict=True)
        missing = len(self._listed(row)) - len(paths)
        left_out = [*problems, f"Attachments not found: {missing}." if missing > 0 else ""]
        return "\n".join(dict.fromkeys(texts)), " ".join(filter(None, left_out))

    def _paths(self, row: list[str]) -> list[Path]:
        for column in self._id_columns:
            if paths := self._by_id.get(row[column].strip().casefold()):
                return paths
        # Every docket comment has an "attachment_1.pdf": a shared name identifies nothing.
        return [
            self._by_name[name][0]
            for name in self._listed(row)
            if self._mentions[name] == 1 and len(self._by_name.get(name, ())) == 1
        ]

    def _listed(self, row: list[str]) -> list[str]:
        links = (link for i in self._link_columns for link in re.split(r"[,;|\n]", row[i]))
        names = (re.split(r"[/\\]", link.partition("?")[0])[-1].strip() for link in links)
        return [unquote(name).casefold() for name in names if name]

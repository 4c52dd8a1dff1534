"""Real public comments, read from the files in which they were published."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import openpyxl

from research.corpora.records import read_rows, text_key

_TAG = re.compile(r"</?[a-z]+\s*/?>|<(?:span|a|p)\s[^<>]*>", re.IGNORECASE)
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"\(?\b\d{3}\)?[\s.-]{1,2}\d{3}[\s.-]\d{4}\b")
# Boulder, a test set, is about cycling, which must stay an unseen subject.
_CYCLING = re.compile(r"bik|cycl|trail|\bpath", re.IGNORECASE)
_PEANUTS = re.compile(r"peanut|allerg", re.IGNORECASE)
_PLAIN_FILES = {
    "alcohol-facts": ("ttb-alcohol-facts-labels.csv", "text"),
    "alcohol-allergens": ("ttb-alcohol-allergen-labels.csv", "text"),
    "commercial-surveillance": ("ftc-commercial-surveillance.xlsx", "Comment"),
    "snap-work": ("snap-work-requirements.csv", "Text Comment"),
    "rodenticides": ("epa-rodenticides.csv", "text"),
    "snap-utility": ("snap-utility-allowance.csv", "text"),
    "coal-ash": ("epa-coal-ash.csv", "text"),
    "faith-based": ("usda-faith-based.csv", "text"),
    "police-budget": ("atlanta-police-budget.xlsx", "full text"),
    "electoral-reform": ("polis-canada-electoral-reform.csv", "comment-body"),
    "basic-income": ("polis-nz-ubi.csv", "comment-body"),
}


class RealComment(NamedTuple):
    """A published comment, and the name in proposals.yml of what it answers."""

    proposal: str
    text: str
    # Where a file holds many projects: the one that this comment is about.
    project: str = ""

    @property
    def key(self) -> str:
        """The hash under which its label is kept."""
        return text_key(*self)


def read_real_comments(data: Path) -> list[RealComment]:
    """Every distinct comment, with email addresses and phone numbers masked."""
    comments = (
        RealComment(proposal, _plain(text), _plain(project))
        for proposal, text, project in _cells(data / "comments")
    )
    return [comment for comment in dict.fromkeys(comments) if comment.text]


def _plain(cell: str) -> str:
    """The labels' keys depend on this, so it doesn't follow the product's own cleaning."""
    text = html.unescape(_TAG.sub(" ", cell))
    return " ".join(_PHONE.sub("[phone]", _EMAIL.sub("[email]", text)).split())


def _cells(folder: Path) -> Iterator[tuple[str, str, str]]:
    for proposal, (name, column) in _PLAIN_FILES.items():
        yield from ((proposal, row[column], "") for row in _rows(folder / name))
    for item in json.loads((folder / "stem-opt-extension.json").read_bytes())["documents"]:
        yield "stem-opt", item.get("commentText", ""), ""
    for row in _rows(folder / "frederick-school-redistricting.xlsx"):
        if row["Option"] in ("A", "B"):
            yield f"school-boundaries-{row['Option'].lower()}", row["Comments"], ""
    for row in _rows(folder / "richmond-transport.xlsx"):
        project, text = row["Project Description"], row["Comments"]
        if project and not _CYCLING.search(f"{project} {text}"):
            yield "transport-projects", text, project
    yield from _regulation_room(folder / "regulationroom-airline-rights.csv")


def _regulation_room(path: Path) -> Iterator[tuple[str, str, str]]:
    """Its rows are sentences, and its airline rule holds a separate debate on peanuts."""
    sentences = defaultdict(list)
    for row in sorted(_rows(path), key=lambda row: int(row["proposition_number"])):
        sentences[row["rule_name"], row["comment_number"]].append(row["text"])
    for (rule, _), own in sentences.items():
        text = " ".join(own)
        airline = "peanut-ban" if _PEANUTS.search(text) else "airline-rights"
        yield airline if rule == "apr" else "mortgage-servicing", text, ""


def _rows(path: Path) -> list[dict[str, str]]:
    if path.suffix == ".csv":
        return read_rows(path, "utf-8-sig")
    header, *rows = (
        ["" if cell is None else str(cell) for cell in row]
        for row in openpyxl.load_workbook(path).worksheets[0].iter_rows(values_only=True)
    )
    return [dict(zip(header, row, strict=True)) for row in rows]

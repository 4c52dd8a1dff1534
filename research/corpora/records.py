"""Labelled texts, and their form on disk."""

import csv
import hashlib
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from spacy.lang.en import English
from spacy.language import Language
from spacy.tokens import Doc, DocBin

OPPOSITE = {"favor": "against", "against": "favor", "neutral": "neutral"}
# How SemEval-2016 and the re-exports of VAST and IBM-ArgQ spell the labels.
UPPER_CASE_LABELS = {"FAVOR": "favor", "AGAINST": "against", "NONE": "neutral"}
_LONGEST_CELL = 10_000_000


class StanceRow(NamedTuple):
    """A text, a target and the gold stance."""

    text: str
    target: str
    label: str
    # Scores are also given per subset.
    subset: str = ""


@dataclass
class Record:
    """A doc to be: its text, its custom attributes and its `cats`."""

    text: str
    attributes: dict[str, Any]
    cats: dict[str, float] = field(default_factory=dict)


def read_rows(path: Path, encoding: str = "utf-8", **dialect: Any) -> list[dict[str, str]]:
    """A CSV file's rows, by column name."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file, **dialect))


def text_key(*parts: str) -> str:
    """The name under which we keep our label for someone else's text, in place of the text."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def by_text(rows: Iterable[StanceRow]) -> list[Record]:
    """One record per text; a repeated pair goes into a further one, so that every row counts."""
    golds: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        own = golds.setdefault(row.text, [])
        if all(row.target in gold for gold in own):
            own.append({})
        free = next(gold for gold in own if row.target not in gold)
        free[row.target] = {"label": row.label, "subset": row.subset}
    return [Record(text, {"stance": gold}) for text, own in golds.items() for gold in own]


def shuffled(items: list[Any]) -> list[Any]:
    """In a fixed order, so that the first n of a corpus are a fair sample."""
    return random.Random(0).sample(items, len(items))


def to_docs(records: Iterable[Record], nlp: Language) -> Iterator[Doc]:
    """A doc for each record. The attributes need not be registered."""
    for record in records:
        doc = nlp.make_doc(record.text)
        doc.cats = dict(record.cats)
        # This is where spaCy keeps `doc._.name`.
        stored: Any = {("._.", name, None, None): v for name, v in record.attributes.items()}
        doc.user_data.update(stored)
        yield doc


def save_docs(docs: Iterable[Doc], path: Path) -> None:
    """Writes a .spacy file that keeps the docs' custom attributes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(attrs=["ORTH"], store_user_data=True, docs=docs).to_disk(path)


def write_docs(records: Iterable[Record], path: Path) -> None:
    """Writes records as a .spacy file."""
    save_docs(to_docs(records, English()), path)


def read_texts(path: Path) -> list[str]:
    """The texts of a .spacy file."""
    return [doc.text for doc in DocBin().from_disk(path).get_docs(English().vocab)]

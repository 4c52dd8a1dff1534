"""The one shape that every kind of input is read into."""

import datetime
import json
import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from spacy_stance.errors import InputError


@dataclass
class Table:
    """Rows of text cells, each as long as `columns`."""

    columns: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    # A survey's question for each column, where the export has both a code and a question.
    questions: list[str] = field(default_factory=list)
    # Row index to the reason why its content could not be read.
    unreadable: dict[int, str] = field(default_factory=dict)

    def index(self, name: str) -> int:
        """Find a column that the user named, by its name or its question, in any letter case."""
        if name in self.columns:
            return self.columns.index(name)
        for names in (self.columns, self.questions):
            matches = [i for i, other in enumerate(names) if fold(other) == fold(name)]
            if len(matches) == 1:
                return matches[0]
        raise InputError(f"No single column is named {name!r}. The columns: {self.describe()}.")

    def find(self, folded_names: Collection[str]) -> list[int]:
        return [i for i, name in enumerate(self.columns) if fold(name) in folded_names]

    def describe(self, indices: Collection[int] | None = None) -> str:
        return ", ".join(
            repr(shorten(name)) + (f" ({shorten(self.questions[i])!r})" if self.questions else "")
            for i, name in enumerate(self.columns)
            if indices is None or i in indices
        )


def fold(name: str) -> str:
    """Reduce a name to its letters and digits: `Is Withdrawn?` and `is_withdrawn` are one."""
    return re.sub(r"[\W_]+", "", name.casefold())


def shorten(text: str, length: int = 70) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def unused_name(name: str, taken: Collection[str], suffix: str) -> str:
    while name.casefold() in taken:
        name += suffix
    return name


def cell_text(value: object) -> str:
    """Spell a typed cell as a CSV file would hold it."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    encoded = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return encoded.decode(errors="replace")

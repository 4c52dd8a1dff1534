"""A run's reasons: the codebook, and what each text says of it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from spacy_stance.run.damage import REBUILD, reading

# The side of a reason that counts whatever its comment's stance.
ANY_SIDE = "any"


@dataclass
class Reason:
    """One line of a codebook."""

    target: str
    side: str
    text: str
    # Other wordings that count as this reason, such as those of reasons merged into it.
    also: list[str] = field(default_factory=list)
    # The analyst's own columns.
    notes: dict[str, str] = field(default_factory=dict)


class Match(NamedTuple):
    """A sentence that gives a reason."""

    reason: str
    side: str
    score: float
    start: int
    end: int


class Span(NamedTuple):
    """A sentence of one of `REPLY_KINDS`, or an unusual one."""

    kind: str
    score: float
    start: int
    end: int


class Said(NamedTuple):
    """What one text says, as it bears on one target."""

    # Of every side, so that a change of stance needs no model.
    matches: Sequence[Match] = ()
    replies: Sequence[Span] = ()
    # The sentence that argues furthest from every reason, if the codebook misses most of the text.
    unusual: Span | None = None

    @classmethod
    def from_json(cls, stored: Any) -> "Said":
        """From the lists that JSON makes of it."""
        matches, replies, unusual = stored
        return cls(
            [Match(*one) for one in matches],
            [Span(*one) for one in replies],
            unusual and Span(*unusual),
        )


@dataclass
class CountedReasons:
    """matches.json: a codebook, with what each text says of it, by the ID of text and target."""

    codebook: list[Reason]
    by_analyst: bool
    model: dict[str, Any]
    said: dict[str, Said]

    def as_json(self) -> str:
        """On one line, since it has an entry for every text."""
        return json.dumps({**vars(self), "codebook": list(map(asdict, self.codebook))})


def read_counted(path: Path) -> CountedReasons | None:
    """None if the run has no reasons."""
    with reading(path, f"Delete it. {REBUILD}"):
        if not path.exists():
            return None
        content = json.loads(path.read_text(encoding="utf-8"))
        content["codebook"] = [Reason(**one) for one in content["codebook"]]
        content["said"] = {key: Said.from_json(one) for key, one in content["said"].items()}
        return CountedReasons(**content)


def read_codebook(path: Path) -> list[Reason] | None:
    """codebook.json: the analyst's own list. None while the run's reasons are found ones."""
    with reading(path, "Delete it, and give reasons.csv to `analyze --reasons`."):
        if not path.exists():
            return None
        return [Reason(**one) for one in json.loads(path.read_text(encoding="utf-8"))]

"""Finding dev and test texts inside training texts."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from research.corpora.records import read_texts
from spacy_stance.errors import InputError

# A held-out text is recognised by its opening, so a cut or extended copy is found too.
_OPENING_WORDS = 14
# A shorter text is a common phrase, and only counts when it is the whole training text.
_MIN_CONTAINED_WORDS = 5


def words(text: str) -> tuple[str, ...]:
    """Case, spacing and punctuation differ between copies of one text in two data sets."""
    return tuple(re.findall(r"[^\W_]+", text.lower()))


def stems(text: str) -> set[str]:
    """Rough content words, to tell whether two texts touch the same topic."""
    return {word[:5] for word in words(text) if len(word) > 3 and word != "should"}


class HeldOut:
    """Texts that training must not see."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._openings = {words(text)[:_OPENING_WORDS] for text in texts}

    def found_in(self, text: str) -> bool:
        """Whether the text is one of them, or holds the opening of one."""
        own = words(text)
        return own in self._openings or any(
            own[start : start + size] in self._openings
            for size in range(_MIN_CONTAINED_WORDS, _OPENING_WORDS + 1)
            for start in range(len(own) - size + 1)
        )


def without_leaks(rows: list[Any], held_out: HeldOut) -> list[Any]:
    """Even VAST's own training split shares passages with its dev and test comments."""
    leaked = {text for text in {row.text for row in rows} if held_out.found_in(text)}
    return [row for row in rows if row.text not in leaked]


def prove_no_leak(corpus_file: Path, held_out: HeldOut) -> None:
    """Checks the file as written, whatever the steps before it did."""
    if leaked := [text for text in set(read_texts(corpus_file)) if held_out.found_in(text)]:
        corpus_file.unlink()
        raise InputError(
            f"{len(leaked)} texts of {corpus_file} hold dev or test text, such as "
            f"{leaked[0][:80]!r}. The file was removed."
        )

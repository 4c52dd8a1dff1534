"""Finding dev and test texts inside training texts."""

import re
from collections.abc import Iterable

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
    def __init__(self, texts: Iterable[str]) -> None:
        self._openings = {words(text)[:_OPENING_WORDS] for text in texts}

    def found_in(self, text: str) -> bool:
        own = words(text)
        return own in self._openings or any(
            own[start : start + size] in self._openings
            for size in range(_MIN_CONTAINED_WORDS, _OPENING_WORDS + 1)
            for start in range(len(own) - size + 1)
        )

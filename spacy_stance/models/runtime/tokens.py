"""Tokenizing users' text so that it can never become a control token."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from tokenizers import Tokenizer

from spacy_stance.models.runtime.letter_case import UsualCase

Result = TypeVar("Result")
# Enough for the texts, targets and templates of one batch.
_REMEMBERED, _LONGEST_REMEMBERED = 2048, 2000


class PlainTokenizer:
    """A private copy of a Hugging Face tokenizer that never pads, cuts or changes settings."""

    def __init__(self, tokenizer: Any, ignore_case: bool = False) -> None:
        self._backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = True
        self.special_ids: list[int] = sorted(tokenizer.all_special_ids)
        self._usual_case = UsualCase(self._encode) if ignore_case else None
        # A text is read again for each of its targets, and a target for each text.
        self._ids, self._phrases, self._prose = (
            _remembering(self._encode),
            _remembering(self._phrase),
            _remembering(lambda text: self.in_usual_case(single_spaced(text))),
        )

    def as_phrase(self, text: str) -> str:
        """The form in which the model reads a target."""
        return self._phrases(text)

    def _phrase(self, text: str) -> str:
        text = single_spaced(text)
        return self._usual_case.words(text) if self._usual_case else text

    def as_prose(self, text: str) -> str:
        """The form in which the model reads a text."""
        return self._prose(text)

    def in_usual_case(self, text: str) -> str:
        """Prose of the same length, respelled if the model ignores letter case."""
        return self._usual_case.sentences(text) if self._usual_case else text

    def ids(self, text: str) -> list[int]:
        """The text's tokens as it stands, with no control tokens."""
        return self._ids(text).copy()

    def _encode(self, text: str) -> list[int]:
        return self._backend.encode(text, add_special_tokens=False).ids

    def starts(self, text: str) -> list[int]:
        """The character at which each token begins."""
        encoding = self._backend.encode(self.in_usual_case(text), add_special_tokens=False)
        return [start for start, _ in encoding.offsets]

    def model_input(self, first: str, second: str | None = None) -> tuple[list[int], list[int]]:
        """Token ids and segment ids, with the model's own control tokens around the texts."""
        encoding = self._backend.encode(first, second)
        return encoding.ids, encoding.type_ids

    def text(self, ids: list[int]) -> str:
        """The text of these tokens, less the control tokens."""
        return self._backend.decode(ids)


def _remembering(function: Callable[[str], Result]) -> Callable[[str], Result]:
    remembered = lru_cache(_REMEMBERED)(function)
    return lambda text: remembered(text) if len(text) <= _LONGEST_REMEMBERED else function(text)


def single_spaced(text: str) -> str:
    """Line ends and indentation differ between exports of one text, and carry no stance."""
    return " ".join(text.split())

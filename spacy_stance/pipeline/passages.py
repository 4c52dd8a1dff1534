"""Cutting a text into sentences, and a long one into passages on sentence borders."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from spacy_stance.models.runtime.batching import packed_batches

if TYPE_CHECKING:
    from spacy_stance.models.runtime.tokens import PlainTokenizer

# Our own, so that results don't depend on whether the pipeline has a parser.
_SENTENCIZER = Sentencizer()
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class Passage(NamedTuple):
    """A part of a text, and the characters that it spans."""

    text: str
    start: int
    end: int


def _trimmed(text: str, start: int, end: int) -> Passage:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return Passage(part.strip(), start, start + len(part.strip()))


class SplitText:
    """A doc's `windows`, which together hold all of it, and the sentences of each."""

    def __init__(self, doc: Doc, tokenizer: "PlainTokenizer", window: int, passage: int) -> None:
        self._doc, self._text, self._tokenizer, self._window = doc, doc.text, tokenizer, window
        self._sentences: list[Passage] | None = None
        if self._size(self._text) <= window:
            self.windows = [_trimmed(self._text, 0, len(self._text))]
            return
        sentences = self._all_sentences()
        runs = packed_batches([self._size(sentence.text) for sentence in sentences], passage)
        self.windows = [
            _trimmed(self._text, sentences[run[0]].start, sentences[run[-1]].end) for run in runs
        ]

    def sentences_in(self, window: Passage) -> list[Passage]:
        """The sentences of one window."""
        sentences = self._all_sentences()
        first, last = (
            bisect_left(sentences, edge, key=lambda sentence: sentence.start)
            for edge in (window.start, window.end)
        )
        return sentences[first:last]

    def _size(self, text: str) -> int:
        return len(self._tokenizer.ids(self._tokenizer.as_prose(text)))

    def _all_sentences(self) -> list[Passage]:
        if self._sentences is None:
            (opens,) = _SENTENCIZER.predict([self._doc])
            borders = {token.idx for token, new in zip(self._doc, opens, strict=True) if new}
            borders |= {match.end() for match in _BLANK_LINE.finditer(self._text)}
            spans = pairwise(sorted(borders | {0, len(self._text)}))
            whole = (_trimmed(self._text, *span) for span in spans)
            self._sentences = [part for one in whole for part in self._fitting(one) if part.text]
        return self._sentences

    def _fitting(self, sentence: Passage) -> list[Passage]:
        """The sentence itself, or pieces of it if it alone overfills a window."""
        if self._size(sentence.text) <= self._window:
            return [sentence]
        cuts = [0, *self._tokenizer.starts(sentence.text)[self._window :: self._window]]
        edges = [sentence.start + cut for cut in cuts] + [sentence.end]
        return [_trimmed(self._text, *span) for span in pairwise(edges)]

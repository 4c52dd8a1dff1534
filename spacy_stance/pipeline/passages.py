"""Cutting a text into sentences, and a long one into passages on sentence borders."""

import re
from bisect import bisect_left
from functools import cached_property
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


def _size(text: str, tokenizer: "PlainTokenizer") -> int:
    return len(tokenizer.ids(tokenizer.as_prose(text)))


def sentences_of(doc: Doc, tokenizer: "PlainTokenizer", most_tokens: int) -> list[Passage]:
    """The doc's sentences, which together hold all of it. A longer one is cut into pieces."""
    text = doc.text
    (opens,) = _SENTENCIZER.predict([doc])
    borders = {token.idx for token, new in zip(doc, opens, strict=True) if new}
    borders |= {match.end() for match in _BLANK_LINE.finditer(text)}
    sentences = []
    for span in pairwise(sorted(borders | {0, len(text)})):
        whole = _trimmed(text, *span)
        cuts = [0]
        if _size(whole.text, tokenizer) > most_tokens:
            cuts += tokenizer.starts(whole.text)[most_tokens::most_tokens]
        edges = [whole.start + cut for cut in cuts] + [whole.end]
        sentences += [_trimmed(text, *piece) for piece in pairwise(edges)]
    return [sentence for sentence in sentences if sentence.text]


class SplitText:
    """A doc's `windows`, which together hold all of it, and the sentences of each."""

    def __init__(self, doc: Doc, tokenizer: "PlainTokenizer", window: int, passage: int) -> None:
        self._doc, self._tokenizer, self._window = doc, tokenizer, window
        text = doc.text
        if _size(text, tokenizer) <= window:
            self.windows = [_trimmed(text, 0, len(text))]
            return
        sentences = self._sentences
        runs = packed_batches([_size(sentence.text, tokenizer) for sentence in sentences], passage)
        self.windows = [_trimmed(text, sentences[r[0]].start, sentences[r[-1]].end) for r in runs]

    @cached_property
    def _sentences(self) -> list[Passage]:
        return sentences_of(self._doc, self._tokenizer, self._window)

    def sentences_in(self, window: Passage) -> list[Passage]:
        """The sentences of one window."""
        first, last = (
            bisect_left(self._sentences, edge, key=lambda sentence: sentence.start)
            for edge in (window.start, window.end)
        )
        return self._sentences[first:last]

    def token_counts(self, window: Passage) -> list[int]:
        """How many of the window's tokens lie in each of its sentences."""
        # A sentence alone is tokenized differently at its first word.
        heads = (window.text[: own.end - window.start] for own in self.sentences_in(window))
        ends = [_size(head, self._tokenizer) for head in heads]
        return [end - start for start, end in pairwise([0, *ends])]

"""Texts as sparse TF-IDF vectors, which need no model."""

import re
from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np

_WORD = re.compile(r"[^\W_]+")
# Cutting words short joins most of their forms: "oppose", "opposed", "opposing".
_STEM_LETTERS = 5


def word_vectors(texts: Iterable[str]) -> Any:
    """A sparse matrix with a row of length 1 for each text that has words."""
    from scipy.sparse import csr_array

    numbers: dict[str, int] = {}
    columns, starts = array("q"), [0]
    for text in texts:
        stems = dict.fromkeys(word[:_STEM_LETTERS] for word in _WORD.findall(text.casefold()))
        columns.extend(numbers.setdefault(stem, len(numbers)) for stem in stems)
        starts.append(len(columns))
    present, count = np.array(columns, dtype=np.intp), len(starts) - 1
    weights = np.log((1 + count) / np.bincount(present))[present]
    rows = np.repeat(np.arange(count), np.diff(starts))
    weights /= np.sqrt(np.bincount(rows, weights**2, count))[rows]
    return csr_array((weights, present, starts), shape=(count, len(numbers)))

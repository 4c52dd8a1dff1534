"""sentences.sqlite: every text's sentences as the reasons model read them."""

import io
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_stance.run.damage import reading
from spacy_stance.run.store import open_database

_REMEDY = "Delete it and repeat the run's `analyze` command. Scores and labels are kept."
_TABLE = "CREATE TABLE IF NOT EXISTS sentences (model, id, arrays, PRIMARY KEY (model, id))"


class Sentences(NamedTuple):
    """One row in each array for every sentence of a text."""

    # Start and end, in characters.
    spans: np.ndarray
    vectors: np.ndarray
    # The logit of each of `SENTENCE_KINDS`.
    kinds: np.ndarray


class SentenceStore:
    """The sentences of one model, by the ID of their text."""

    def __init__(self, connection: sqlite3.Connection, path: Path, model: str) -> None:
        self._connection, self._path, self._model = connection, path, model

    def ids(self) -> set[str]:
        """The texts that have been read."""
        query = "SELECT id FROM sentences WHERE model = ?"
        return {key for (key,) in self._connection.execute(query, [self._model])}

    def add(self, texts: Mapping[str, Sentences]) -> None:
        """Save one step's texts. Half precision halves the file, and moves no score by 0.01."""
        rows = []
        for key, own in texts.items():
            stored = io.BytesIO()
            for array, kind in zip(own, (np.int32, np.float16, np.float16), strict=True):
                np.save(stored, array.astype(kind))
            rows.append((self._model, key, stored.getvalue()))
        with self._connection:
            self._connection.executemany("INSERT INTO sentences VALUES (?, ?, ?)", rows)

    def get(self, key: str) -> Sentences:
        """A text that was added."""
        query = "SELECT arrays FROM sentences WHERE model = ? AND id = ?"
        with reading(self._path, _REMEDY):
            stored = io.BytesIO(self._connection.execute(query, [self._model, key]).fetchone()[0])
            spans, vectors, kinds = (np.load(stored) for _ in Sentences._fields)
        return Sentences(spans, vectors.astype(np.float32), kinds.astype(np.float32))


@contextmanager
def open_sentences(path: Path, model: str) -> Iterator[SentenceStore]:
    """`model` names the weights whose sentences are wanted."""
    with open_database(path, _TABLE, _REMEDY) as connection:
        yield SentenceStore(connection, path, model)

"""Scores, saved as they are made."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from spacy_stance.analysis.predictor import Score
from spacy_stance.errors import InputError

STORE_FILE = "scores.sqlite"


class ScoreStore:
    """The scores of one model, by the ID of text and target. Each `add` is all or nothing."""

    def __init__(self, connection: sqlite3.Connection, model: str) -> None:
        self._connection = connection
        self._model = model

    def read(self) -> dict[str, Score]:
        query = "SELECT id, score FROM scores WHERE model = ?"
        rows = self._connection.execute(query, [self._model])
        return {pair_id: Score(*json.loads(score)) for pair_id, score in rows}

    def add(self, scores: dict[str, Score]) -> None:
        rows = [(self._model, pair_id, json.dumps(score)) for pair_id, score in scores.items()]
        with self._connection:
            self._connection.executemany("INSERT INTO scores VALUES (?, ?, ?)", rows)


@contextmanager
def open_store(folder: Path, manifest: dict[str, Any]) -> Iterator[ScoreStore]:
    settings = manifest["settings"]
    chosen = [settings["precision"]] if settings.get("precision") else []
    identity = json.dumps([manifest["models"], settings["evidence"], *chosen], sort_keys=True)
    path = folder / STORE_FILE
    try:
        with closing(sqlite3.connect(path)) as connection:
            # No index: the table is only appended to and read whole.
            connection.execute("CREATE TABLE IF NOT EXISTS scores (model, id, score)")
            yield ScoreStore(connection, hashlib.sha256(identity.encode()).hexdigest()[:16])
    except sqlite3.OperationalError as error:
        raise OSError(f"{path}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged. Delete it and run `analyze` again.") from error

"""scores.sqlite: scores, saved as they are made."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from spacy_stance.run.damage import DamagedFileError, reading
from spacy_stance.run.rows import Score

_REMEDY = "Delete it and repeat the run's `analyze` command, which scores again. Labels are kept."
_AUDITS = "CREATE TABLE IF NOT EXISTS audits (model, target, audit)"


class ScoreStore:
    """The scores of one model, by the ID of text and target. Each `add` is all or nothing."""

    def __init__(self, connection: sqlite3.Connection, path: Path, model: str) -> None:
        self._connection, self._path, self._model = connection, path, model

    def read(self) -> dict[str, Score]:
        """All of them."""
        query = "SELECT id, score FROM scores WHERE model = ?"
        with reading(self._path, _REMEDY), naming_failures(self._path, _REMEDY):
            rows = self._connection.execute(query, [self._model])
            return {pair_id: Score(*json.loads(score)) for pair_id, score in rows}

    def add(self, scores: dict[str, Score]) -> None:
        """Save one step's scores."""
        rows = [(self._model, pair_id, json.dumps(score)) for pair_id, score in scores.items()]
        with naming_failures(self._path, _REMEDY), self._connection:
            self._connection.executemany("INSERT INTO scores VALUES (?, ?, ?)", rows)

    def audits(self) -> dict[str, dict[str, Any]]:
        """By target, the audit under which the preset `auto` made these scores."""
        query = "SELECT target, audit FROM audits WHERE model = ?"
        with reading(self._path, _REMEDY), naming_failures(self._path, _REMEDY):
            self._connection.execute(_AUDITS)
            rows = self._connection.execute(query, [self._model])
            return {json.loads(target): json.loads(audit) for target, audit in rows}

    def add_audit(self, target: str, audit: dict[str, Any], outdated: Iterable[str]) -> None:
        """Save an audit and, in the same step, drop the scores that don't follow its verdict."""
        drop = "DELETE FROM scores WHERE model = ? AND id IN (SELECT value FROM json_each(?))"
        row = (self._model, json.dumps(target), json.dumps(audit))
        with naming_failures(self._path, _REMEDY), self._connection:
            self._connection.execute(_AUDITS)
            self._connection.execute(drop, [self._model, json.dumps(list(outdated))])
            self._connection.execute("INSERT INTO audits VALUES (?, ?, ?)", row)


@contextmanager
def open_store(path: Path, model: str) -> Iterator[ScoreStore]:
    """`model` names the weights and settings whose scores are wanted."""
    # No index: the table is appended to and read whole.
    table = "CREATE TABLE IF NOT EXISTS scores (model, id, score)"
    with open_database(path, table, _REMEDY) as connection:
        yield ScoreStore(connection, path, model)


@contextmanager
def open_database(path: Path, table: str, remedy: str) -> Iterator[sqlite3.Connection]:
    """A database of the run, with its `table` made."""
    with naming_failures(path, remedy), closing(sqlite3.connect(path)) as connection:
        connection.execute(table)
        yield connection


@contextmanager
def naming_failures(path: Path, remedy: str) -> Iterator[None]:
    """SQLite's errors don't say which file they are about."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(f"{path}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise DamagedFileError(f"{path} is damaged. {remedy}") from error

"""The one way to count a run: by submission and by distinct letter.

The rows are folded into a temporary SQLite database, which spills to disk as it grows. A run of
any size is then counted, sampled and quoted in bounded memory.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy_stance.labels import STANCES
from spacy_stance.run.rows import Answer, Row, Score
from spacy_stance.tables.cleaning import text_id
from spacy_stance.tables.status import MEANINGS, SCORED

BASES = {"submissions": "By submission", "letters": "By distinct letter"}
_ROWS_NAMED = 8
_TABLES = """
CREATE TABLE wordings (target, id UNIQUE, row, campaign, label, submissions, answer, text);
CREATE INDEX by_target ON wordings (target);
CREATE TABLE members (target, kind, key, name, id, row, campaign, label, submissions,
    PRIMARY KEY (target, kind, key, id)) WITHOUT ROWID;
"""
_ADD_UP = "ON CONFLICT DO UPDATE SET submissions = submissions + excluded.submissions"
# A campaign is one letter, shared equally among its wordings.
_LETTERS = "IIF(campaign IS NULL, 1.0, 1.0 / COUNT(*) OVER (PARTITION BY place, campaign))"


class Wording(NamedTuple):
    """One distinct text, as it bears on one target."""

    id: str
    row: int
    text: str
    campaign: int | None
    answer: Answer
    submissions: int
    letters: float


@dataclass
class Tally:
    """How much stands under each label."""

    counts: dict[str, float] = field(default_factory=lambda: dict.fromkeys(STANCES, 0.0))

    @property
    def total(self) -> int:
        """The number of submissions or letters."""
        return round(sum(self.counts.values()))

    @property
    def shares(self) -> dict[str, float]:
        """Each label's part of the total."""
        return {label: count / sum(self.counts.values()) for label, count in self.counts.items()}


@dataclass
class StatusCount:
    """The rows that have one status."""

    rows: int = 0
    submissions: int = 0
    first_rows: list[int] = field(default_factory=list)


class Ledger:
    """A run's answers, with copies of a text added up."""

    def __init__(self, connection: sqlite3.Connection, rows: Iterable[Row]) -> None:
        self._database = connection
        self.statuses = {status: StatusCount() for status in MEANINGS}
        # Scored rows of which something, such as an attachment, could not be read.
        self.partly_read = 0
        # The submissions toward each target, in the order in which the targets first appear.
        self.targets: dict[str, int] = {}
        connection.executescript(_TABLES)
        for row in rows:
            self._add(row)
        self.statuses = {s: n for s, n in self.statuses.items() if n.rows or s == SCORED}

    def _add(self, row: Row) -> None:
        comment = row.comment
        count = self.statuses[comment.status]
        count.rows += 1
        count.submissions += comment.weight
        if count.rows <= _ROWS_NAMED:
            count.first_rows.append(comment.row)
        self.partly_read += bool(row.answers and comment.detail)
        for target, answer in row.answers.items():
            self.targets[target] = self.targets.get(target, 0) + comment.weight
            key = text_id(comment.text, target)
            counted = key, comment.row, comment.campaign, answer.label, comment.weight
            self._database.execute(
                f"INSERT INTO wordings VALUES (?, ?, ?, ?, ?, ?, ?, ?) {_ADD_UP}",
                (target, *counted, json.dumps(answer), comment.text),
            )
            self._database.executemany(
                f"INSERT INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) {_ADD_UP}",
                [(target, kind, n.casefold(), n, *counted) for kind, n in comment.groups.items()],
            )

    def wordings(self, target: str) -> Iterator[Wording]:
        """The target's distinct texts, in the order of their first rows."""
        sizes = "SELECT campaign, COUNT(*) FROM wordings WHERE target = ? GROUP BY campaign"
        variants = dict(self._database.execute(sizes, [target])) | {None: 1}
        query = (
            "SELECT id, row, text, campaign, answer, submissions FROM wordings "
            "WHERE target = ? ORDER BY rowid"
        )
        for key, row, text, campaign, stored, copies in self._database.execute(query, [target]):
            score, *rest = json.loads(stored)
            answer = Answer(Score(*score), *rest)
            yield Wording(key, row, text, campaign, answer, copies, 1 / variants[campaign])

    def find(self, key: str) -> tuple[str, str] | None:
        """The target and the text that an ID stands for."""
        query = "SELECT target, text FROM wordings WHERE id = ?"
        return self._database.execute(query, [key]).fetchone()

    def tallies(self, target: str) -> dict[str, Tally]:
        """The target's counts, by each of `BASES`."""
        source = "SELECT 0 AS place, campaign, label, submissions FROM wordings WHERE target = ?"
        return self._tallies(source, [target])[0]

    def group_tallies(
        self, target: str, column: str, most: int
    ) -> list[tuple[str, dict[str, Tally]]]:
        """Per value of a column, largest first. Beyond `most`, the smallest are joined in one."""
        chosen = "FROM members WHERE target = ? AND kind = ?"
        query = f"SELECT COUNT(DISTINCT key) {chosen}"
        (count,) = self._database.execute(query, [target, column]).fetchone()
        # Beside MIN, SQLite gives the name of that very row: the spelling that came first.
        query = (
            f"SELECT key, name, MIN(row) {chosen} GROUP BY key ORDER BY SUM(submissions) DESC, 3"
        )
        named = self._database.execute(
            f"{query} LIMIT ?", [target, column, most if count <= most else most - 1]
        ).fetchall()
        places = "".join(f" WHEN ? THEN {place}" for place in range(len(named)))
        source = (
            f"SELECT CASE key{places} ELSE {len(named)} END AS place, campaign, label, "
            f"SUM(submissions) AS submissions {chosen} GROUP BY place, id"
        )
        tallies = self._tallies(source, [*(key for key, _, _ in named), target, column])
        names = [name or "(blank)" for _, name, _ in named] + [f"({count - len(named):,} others)"]
        return [(names[place], own) for place, own in tallies.items()]

    def _tallies(self, source: str, arguments: list[Any]) -> dict[int, dict[str, Tally]]:
        """`source` selects one line for each wording in each place."""
        query = f"""
            SELECT place, label, SUM(submissions), SUM(letters) FROM (
                SELECT place, label, submissions, {_LETTERS} AS letters
                FROM ({source})
            ) GROUP BY place, label ORDER BY place"""
        found: dict[int, dict[str, Tally]] = {}
        for place, label, *counts in self._database.execute(query, arguments):
            own = found.setdefault(place, {basis: Tally() for basis in BASES})
            for basis, count in zip(BASES, counts, strict=True):
                own[basis].counts[label] = float(count)
        return found


@contextmanager
def open_ledger(rows: Iterable[Row]) -> Iterator[Ledger]:
    """The database has no name, so the system removes it however the program ends."""
    try:
        with closing(sqlite3.connect("")) as connection:
            yield Ledger(connection, rows)
    except sqlite3.OperationalError as error:
        raise OSError(f"Counting the run needs room for a temporary file: {error}") from error

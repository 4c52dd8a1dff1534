"""The work on one shard and on one part of it. Nothing here knows of Ray."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy_stance.analysis.predictor import Scorer, in_steps, no_progress, scores_by_id
from spacy_stance.analysis.scoring import pending_jobs
from spacy_stance.errors import InputError
from spacy_stance.run.folder import Run
from spacy_stance.run.results import write_parquet_results
from spacy_stance.tables.comments import Source, comments_from_table
from spacy_stance.tables.reading import checksum, read_table
from spacy_stance.tables.table import Table

_SUFFIXES = {".parquet", ".jsonl", ".ndjson"}


@dataclass(frozen=True)
class Shard:
    path: Path
    rows: int
    columns: list[str]
    sha256: str


@dataclass(frozen=True)
class Part:
    # Rows count from 1, through all shards in the order of their names.
    first_row: int
    table: Table


def list_shards(path: Path) -> list[Path]:
    """Names that start with a dot or an underscore are bookkeeping, such as `_SUCCESS`."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    files = (
        [path]
        if path.is_file()
        else sorted(
            file
            for file in path.rglob("*")
            if file.is_file() and not any(name[0] in "._" for name in file.relative_to(path).parts)
        )
    )
    if others := [file for file in files if file.suffix.lower() not in _SUFFIXES]:
        raise InputError(f"--ray reads only Parquet and JSON Lines, and {others[0]} is neither.")
    return [file.resolve() for file in files]


def survey(path: Path, encoding: str | None) -> Shard:
    table = read_table(path, encoding=encoding, allow_empty=True)
    return Shard(path, len(table.rows), table.columns, checksum(path))


def part_file(folder: Path, first_row: int) -> Path:
    """A part that is scored twice, after a worker died, replaces itself: no row is doubled."""
    return folder / f"part-{first_row:012d}.parquet"


def cut(
    shard: Shard, first_row: int, columns: list[str], size: int, encoding: str | None
) -> Iterator[Part]:
    """The shard in parts that all have the job's columns."""
    table = read_table(shard.path, encoding=encoding)
    if len(table.rows) != shard.rows:
        raise InputError(f"{shard.path} changed while the job ran. Start again with --overwrite.")
    place = {name: index for index, name in enumerate(table.columns)}
    for start in range(0, shard.rows, size):
        rows = [
            [row[place[name]] if name in place else "" for name in columns]
            for row in table.rows[start : start + size]
        ]
        yield Part(first_row + start, Table(columns, rows))


def score_part(part: Part, source: Source, model: Scorer, folder: Path) -> None:
    comments = comments_from_table(source, part.table, part.first_row).comments
    scores = {}
    for jobs in in_steps(pending_jobs(comments), no_progress):
        scores.update(scores_by_id(model, jobs))
    run = Run(folder, {}, comments, scores)
    write_parquet_results(part_file(folder, part.first_row), run, part.table)


def count_statuses(files: list[Path]) -> Counter[str]:
    """Read from the parts as written; a row counts once, whatever its number of targets."""
    from pyarrow import parquet

    counts: Counter[str] = Counter()
    for file in files:
        columns = parquet.read_table(file, columns=["row", "status"]).to_pydict()
        counts.update(dict(zip(columns["row"], columns["status"], strict=True)).values())
    return counts

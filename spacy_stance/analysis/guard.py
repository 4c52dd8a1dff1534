"""Keep `analyze` from overwriting work that it was not asked to replace."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from spacy_stance.errors import InputError
from spacy_stance.run.folder import COMMENTS_FILE, MANIFEST_FILE, is_sharded, read_saved_comments
from spacy_stance.tables.comments import Comment
from spacy_stance.tables.status import SCORED
from spacy_stance.tables.writing import PARTIAL_SUFFIX

_LOCK_FILE = ".lock"
_CHOICES = "Choose another folder with -o, or add --overwrite to replace its results."


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its process dies, so a kill leaves none behind."""
    lock = FileLock(folder / _LOCK_FILE, timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"Another spacy-stance command is working in {folder}.") from error
    try:
        yield
    finally:
        lock.release()


def check_location(folder: Path, source: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. -o takes the name of a folder.")
    folder, source = folder.resolve(), source.resolve()
    if folder.is_relative_to(source):
        raise InputError("The run folder must lie outside the folder of comments.")
    if source.parent == folder and (source.stem == "results" or source.name == COMMENTS_FILE):
        raise InputError(f"The run would overwrite its own input, {source.name}. Change -o.")
    leftovers = {_LOCK_FILE, MANIFEST_FILE + PARTIAL_SUFFIX, ".DS_Store"}
    names = {path.name for path in folder.iterdir()} - leftovers if folder.exists() else set()
    if names and MANIFEST_FILE not in names:
        raise InputError(f"{folder} holds other files. Name a new or empty folder with -o.")


def check_same(folder: Path, before: dict[str, Any], now: dict[str, Any]) -> None:
    changes = [
        f"{key.replace('_', ' ')} was {before.get(key)!r} and is now {value!r}"
        for key, value in now.items()
        if before.get(key) != value
    ]
    if changes:
        raise InputError(f"{folder} was made with other settings: {'; '.join(changes)}. {_CHOICES}")


def check_same_models(folder: Path, before: dict[str, Any], now: dict[str, Any]) -> None:
    if before != now:
        raise InputError(f"{folder} was made with other model weights. {_CHOICES}")


def check_same_kind(folder: Path, before: dict[str, Any], now: dict[str, Any]) -> None:
    if is_sharded(before) != is_sharded(now):
        how = "with" if is_sharded(before) else "without"
        raise InputError(f"{folder} was made {how} --ray. Choose another folder with -o.")


def check_same_input(folder: Path, before: dict[str, Any], now: dict[str, Any]) -> None:
    if before != now:
        raise InputError(f"{folder} was made from other shards. {_CHOICES}")


def check_only_grew(folder: Path, comments: list[Comment]) -> None:
    def scored(some: Iterator[Comment]) -> Counter[int]:
        return Counter(hash((c.text, t)) for c in some if c.status == SCORED for t in c.targets)

    lost = scored(read_saved_comments(folder)) - scored(iter(comments))
    if lost:
        raise InputError(
            f"{folder} was made from other comments: {lost.total():,} of its scored rows are "
            f"missing or changed in this input. {_CHOICES}"
        )

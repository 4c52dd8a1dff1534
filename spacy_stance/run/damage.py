"""Telling a user which file of a run is damaged, and how to go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_stance.errors import InputError

REBUILD = "Repeat the run's `analyze` command, which rebuilds it. Scores and labels are kept."


class DamagedFileError(InputError):
    """A file of a run folder is cut short or altered."""


@contextmanager
def reading(path: Path, remedy: str) -> Iterator[None]:
    """Turn whatever a malformed file raises into a message with a way on."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, FileNotFoundError) as error:
        state = "damaged" if path.exists() else "missing"
        raise DamagedFileError(f"{path} is {state}. {remedy}") from error

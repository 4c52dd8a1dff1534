"""Libraries that only some file types and commands need."""

import importlib
from types import ModuleType

from spacy_stance.errors import InputError


class MissingExtraError(InputError):
    """A fault of the installation, so never a reason to call one file unreadable."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs the {extra!r} extra. "
            f'In the spacy-stance folder, run: pip install ".[{extra}]"'
        ) from error

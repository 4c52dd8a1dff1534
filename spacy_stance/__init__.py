"""Stance toward any target, and the human values behind an argument, for spaCy and for tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spacy_stance.about import __version__

if TYPE_CHECKING:
    from spacy.language import Language

    from spacy_stance.api import Run, analyze, open_run

__all__ = ["Run", "__version__", "analyze", "load", "open_run"]


def load(**overrides: Any) -> "Language":
    """Build the trained pipeline. `spacy.load("spacy_stance", ...)` calls this."""
    from spacy_stance.pipeline.shipped import load_shipped_pipeline

    return load_shipped_pipeline(**overrides)


def __getattr__(name: str) -> Any:
    # Every spaCy program on the machine imports this package, so the rest waits until it is used.
    if name in __all__:
        return getattr(import_module("spacy_stance.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

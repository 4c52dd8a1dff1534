"""Stance toward any target, and the human values behind an argument, as spaCy pipes."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language

__version__ = "0.1.0"
__all__ = ["load"]


def load(**overrides: Any) -> "Language":
    """Build the trained pipeline. `spacy.load("spacy_stance", ...)` calls this."""
    from spacy_stance.pipeline.shipped import load_shipped_pipeline

    return load_shipped_pipeline(**overrides)

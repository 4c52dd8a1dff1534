"""The trained models that ship in the package."""

from pathlib import Path
from typing import Literal, get_args

from spacy_stance.errors import InputError

TRAINED = Path(__file__).parent / "trained"
STANCE_PRESETS = ("accurate", "fast")
DEFAULT_PRESET = "accurate"
# Names a target for models that never learned to.
NAMING_PRESET = "fast"
VALUES_PRESET = "values"
REASONS_PRESET = "reasons"

Precision = Literal["auto", "float32", "bfloat16", "int8"]
PRECISIONS: tuple[str, ...] = get_args(Precision)
DEVICES = ("auto", "cpu", "cuda", "mps")


def check_precision(name: str) -> None:
    """Refuse a name that is not in `PRECISIONS`."""
    if name not in PRECISIONS:
        raise InputError(f"There is no precision {name!r}. Choose from: {', '.join(PRECISIONS)}.")

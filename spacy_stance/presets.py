"""The trained models that ship in the package."""

from pathlib import Path
from typing import Literal, get_args

TRAINED = Path(__file__).parent / "trained"
STANCE_PRESETS = ("accurate", "fast")
DEFAULT_PRESET = "accurate"
# Names a target for models that never learned to.
NAMING_PRESET = "fast"
VALUES_PRESET = "values"

Precision = Literal["auto", "float32", "bfloat16", "int8"]
PRECISIONS: tuple[str, ...] = get_args(Precision)

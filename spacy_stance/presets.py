"""The trained models that ship in the package."""

from pathlib import Path

TRAINED = Path(__file__).parent / "trained"
STANCE_PRESETS = ("accurate", "fast")
DEFAULT_PRESET = "accurate"
# Names a target for models that never learned to.
NAMING_PRESET = "fast"
VALUES_PRESET = "values"

"""Import this before `research`, which is never installed: it puts the checkout on the path."""

import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

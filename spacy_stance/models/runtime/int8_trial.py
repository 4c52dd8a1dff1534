"""Whether int8 pays on a processor that is not x86.

On Arm, oneDNN has a fast 8-bit kernel for some processors, and falls back on one that is slower
than float32 for others. It doesn't say which, so one layer is tried both ways.
"""

import math
import timeit
from collections.abc import Callable
from functools import cache
from typing import Any

import torch

from spacy_stance.models.runtime import float32
from spacy_stance.models.runtime.int8 import Int8Matrix, int8_supported

# Below this, the gain isn't worth the decisions that rounding changes.
MIN_SPEEDUP = 1.3
_ROWS, _WIDTH = 256, 768
_MAX_ERROR = 0.05
_REPEATS = 7


def int8_works() -> bool:
    """Whether int8 can be asked for here."""
    return int8_supported() or speedup() > 0


def int8_pays() -> bool:
    """Whether int8 is the better choice here."""
    return int8_supported() or speedup() >= MIN_SPEEDUP


@cache
@torch.no_grad()
@torch.autocast("cpu", enabled=False)
def speedup() -> float:
    """How many times as fast as float32 it is; 0 if its kernels are missing or wrong."""
    random = torch.Generator().manual_seed(0)
    rows, weight = (torch.randn(count, _WIDTH, generator=random) for count in (_ROWS, _WIDTH))
    exact = float32.linear(rows, weight)
    try:
        matrix = Int8Matrix(weight)
        error = float((matrix.multiply(rows) - exact).norm() / exact.norm())
    except (AttributeError, RuntimeError):
        # A build of torch without oneDNN lacks the operator; one without the kernel refuses it.
        error = math.inf
    if not error < _MAX_ERROR:
        return 0.0
    return _seconds(lambda: float32.linear(rows, weight)) / _seconds(lambda: matrix.multiply(rows))


def _seconds(product: Callable[[], Any]) -> float:
    return min(timeit.repeat(product, number=1, repeat=_REPEATS))

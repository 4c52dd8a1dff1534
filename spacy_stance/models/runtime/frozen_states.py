"""Keeping what the layers below the first adapter make of each input.

An experiment reads the same inputs in every epoch and every model, and those layers never change.
"""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from spacy_stance.models.runtime.lora import frozen_layers

_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def kept_in(folder: Path) -> Iterator[None]:
    """Inside the block, states are written to this folder and read from it."""
    folder.mkdir(parents=True, exist_ok=True)
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def kept_depth(layers: Sequence[nn.Module], has_dropout: bool) -> int:
    """How many of the lowest layers `recall` stands in for. Outside `kept_in`, none."""
    if _folder.get() is None or has_dropout:
        return 0
    return len(list(takewhile(_is_fixed, layers)))


def _is_fixed(layer: nn.Module) -> bool:
    linear = frozen_layers(layer)
    # A probe must reach every layer.
    return bool(linear) and not any(one.rank or one.probing for one in linear)


def recall(
    base: str,
    layers: Sequence[nn.Module],
    inputs: Sequence[Any],
    compute: Callable[[list[int]], Sequence[Tensor]],
) -> list[Tensor]:
    """Each input's states after `layers`. `compute` gives those of the rows that are new."""
    folder, linear = _folder.get(), frozen_layers(layers[0])[0]
    assert folder is not None
    keys = (repr((base, len(layers), linear.precision, one)).encode() for one in inputs)
    files = [folder / hashlib.sha256(key).hexdigest() for key in keys]
    if new := [row for row, file in enumerate(files) if not file.exists()]:
        stored = torch.bfloat16 if linear.precision == "bfloat16" else torch.float32
        for row, states in zip(new, compute(new), strict=True):
            # Another process may be reading the folder.
            unfinished = folder / f"{os.getpid()}.part"
            safetensors.torch.save_file({"states": states.to("cpu", stored, copy=True)}, unfinished)
            unfinished.replace(files[row])
    read = (safetensors.torch.load(file.read_bytes())["states"] for file in files)
    return [states.to(linear.weight.device, torch.float32) for states in read]

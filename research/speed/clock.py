"""Time, and how much of the machine's matrix rate a run reaches."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch

from spacy_stance.models.runtime import float32
from spacy_stance.models.runtime.batching import batch_tokens
from spacy_stance.models.runtime.int8 import Int8Matrix
from spacy_stance.models.runtime.lora import FrozenLinear, frozen_layers

_WIDTH, _INNER_WIDTH = 1024, 4096
# A shared processor has slow spells, and a rate taken in one would flatter our share.
_REPEATS = 40


def seconds(action: Callable[..., Any], *arguments: Any) -> float:
    """How long a call takes, until the GPU has finished too."""
    start = time.perf_counter()
    action(*arguments)
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start


@cache
@torch.no_grad()
def matrix_rate(precision: str, device: torch.device) -> float:
    """Operations a second in the bare kernel, at best, on a feed-forward layer's shape."""
    rows = torch.randn(batch_tokens(device), _WIDTH, device=device)
    weight = torch.randn(_INNER_WIDTH, _WIDTH, device=device)
    products: list[Callable[..., torch.Tensor]] = [torch.nn.functional.linear]
    if precision == "int8":
        products, operands = [Int8Matrix(weight).of_bytes], [rows.abs().to(torch.uint8)]
    else:
        operands = [part.to(getattr(torch, precision)) for part in (rows, weight)]
    if precision == "float32":
        # Which of the two is faster depends on the processor.
        products.append(float32.linear)
    best = min(seconds(product, *operands) for _ in range(_REPEATS) for product in products)
    return 2 * rows.numel() * _INNER_WIDTH / best


@contextmanager
def counting_operations(network: torch.nn.Module) -> Iterator[Counter[str]]:
    """Per precision. Only the base's linear layers count, so the share is a lower bound."""
    counts: Counter[str] = Counter()

    def count(layer: FrozenLinear, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
        counts[layer.precision] += 2 * inputs[0].numel() * output.shape[-1]

    hooks = [layer.register_forward_hook(count) for layer in frozen_layers(network)]
    try:
        yield counts
    finally:
        for hook in hooks:
            hook.remove()


def ideal_seconds(counts: Counter[str], device: torch.device) -> float:
    """How long the counted operations would take at the matrix rate."""
    return sum(count / matrix_rate(precision, device) for precision, count in counts.items())

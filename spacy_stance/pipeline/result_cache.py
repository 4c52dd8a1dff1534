"""Keeping what a network made of its last inputs, so that a near-copy costs only what differs."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import torch
from torch import Tensor

from spacy_stance.models.runtime.network import Network

MAX_INPUTS = 10_000


class ResultCache:
    """One result for each of the inputs last asked for."""

    def __init__(self, size: int = MAX_INPUTS) -> None:
        self._size = size
        self._results: OrderedDict[bytes, Any] = OrderedDict()
        self._state: tuple[Any, ...] = ()

    def over(self, network: Network, precision: str) -> Self:
        """Call it before each use. It forgets everything if the network could now differ."""
        arithmetic = network.arithmetic(precision)
        # `fitted` has the calibration and the count of steps; torch counts other writes to weights.
        writes = [weight._version for weight in network.trainable().values()]
        state = (network, network.device, arithmetic, repr(network.fitted), writes)
        # In bfloat16 a score moves with its batch, so a resumed run would not be an unbroken one.
        if state != self._state or arithmetic == "bfloat16":
            self._results.clear()
        self._state = state
        return self

    def results(self, inputs: Sequence[Any], compute: Callable[[list[Any]], Iterable[Any]]) -> list:
        """Each input's result. `compute` gets only those that are new, and each of them once."""
        keys = [hashlib.sha256(ascii(one).encode()).digest() for one in inputs]
        if new := {k: one for k, one in zip(keys, inputs, strict=True) if k not in self._results}:
            self._results.update(zip(new, compute(list(new.values())), strict=True))
        results = [self._results[key] for key in keys]
        for key in keys:
            self._results.move_to_end(key)
        while len(self._results) > self._size:
            self._results.popitem(last=False)
        return results

    def table(self, inputs: Sequence[Any], compute: Callable[[Sequence[Any]], Tensor]) -> Tensor:
        """The same where `compute` gives a tensor with a row for each input."""
        if not inputs:
            return compute(inputs)
        # A view would keep its whole batch in memory.
        return torch.stack(self.results(inputs, lambda new: map(torch.clone, compute(new))))

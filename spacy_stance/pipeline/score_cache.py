"""Keeping the scores of passages, so that a near-copy costs only what differs."""

import hashlib
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from spacy_stance.models.stance.settings import Pair

if TYPE_CHECKING:
    from spacy_stance.models.stance.base import StanceModel

MAX_PAIRS = 50_000


class ScoreCache:
    """Stands in for a stance network, and keeps the probabilities of the pairs last asked for."""

    _network: "StanceModel"

    def __init__(self, size: int = MAX_PAIRS) -> None:
        self._size = size
        self._rows: OrderedDict[bytes, tuple[list[float], Tensor | None]] = OrderedDict()
        self._noted: dict[Pair, Tensor] | None = None
        self._state: tuple[Any, ...] = ()

    def over(self, network: "StanceModel", precision: str) -> "ScoreCache":
        """Call it before each use. It forgets everything if the network could now differ."""
        arithmetic = network.arithmetic(precision)
        # `fitted` has the calibration and the count of steps; torch counts other writes to weights.
        writes = [weight._version for weight in network.trainable().values()]
        state = (network, network.device, arithmetic, repr(network.fitted), writes)
        # In bfloat16 a score moves with its batch, so a resumed run would not be an unbroken one.
        if state != self._state or arithmetic == "bfloat16":
            self._rows.clear()
        self._network, self._state = network, state
        return self

    @contextmanager
    def noting_attention(self) -> Iterator[dict[Pair, Tensor]]:
        """As the network's. It is kept for every pair, so no result depends on what came before."""
        self._noted = {}
        try:
            yield self._noted
        finally:
            self._noted = None

    def probabilities(self, pairs: Sequence[Pair]) -> Tensor:
        """The network's, which reads only the pairs that are new, and each of them once."""
        keys = [hashlib.sha256(ascii(pair).encode()).digest() for pair in pairs]
        if new := {k: pair for k, pair in zip(keys, pairs, strict=True) if k not in self._rows}:
            with self._network.noting_attention() as noted:
                scored = self._network.probabilities(list(new.values())).tolist()
            for (key, pair), row in zip(new.items(), scored, strict=True):
                self._rows[key] = row, noted.get(pair)
        rows = torch.tensor([self._rows[key][0] for key in keys], dtype=torch.double)
        for key, pair in zip(keys, pairs, strict=True):
            if self._noted is not None and (attention := self._rows[key][1]) is not None:
                self._noted[pair] = attention
            self._rows.move_to_end(key)
        while len(self._rows) > self._size:
            self._rows.popitem(last=False)
        return rows

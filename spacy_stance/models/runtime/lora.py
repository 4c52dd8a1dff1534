"""Low-rank adapters over frozen linear layers."""

import re
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from spacy_stance.models.runtime import float32, pages
from spacy_stance.models.runtime.int8 import Int8Linear

ADAPTER_SCALE = 2.0
Product = Callable[[Tensor], Tensor]


class FrozenLinear(nn.Module):
    """A pretrained linear layer, with a trainable low-rank update if `rank` is above 0."""

    def __init__(self, linear: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias, self.rank = linear.weight, linear.bias, rank
        # While `probing`, a call notes the size of each input feature, which int8 needs.
        self.probing = False
        self.input_ranges: Tensor | None = None
        self.precision = "float32"
        self._copies: dict[tuple[str, bool], Product] = {}
        self._product: Product | None = None
        self._merged = False
        if rank:
            bound = linear.in_features**-0.5
            self.down = nn.Parameter(torch.empty(rank, linear.in_features).uniform_(-bound, bound))
            self.up = nn.Parameter(torch.zeros(linear.out_features, rank))

    def merged_weight(self) -> Tensor:
        """The pretrained weight with the adapter's update added."""
        if not self.rank:
            return self.weight
        return torch.addmm(self.weight, self.up, self.down, alpha=ADAPTER_SCALE)

    def compute_in(self, precision: str, merged: bool = False) -> None:
        """Reduced precision works on a copy of the weights, into which the adapter can go.

        float32 is never merged: that would double its memory to save a few percent.
        """
        self.precision, self._product, self._merged = precision, None, False
        if precision != "float32":
            key = precision, merged and self.rank > 0
            if key not in self._copies:
                self._copies[key] = self._copy(*key)
                pages.release(self.weight)
            self._product, self._merged = self._copies[key], key[1]

    def forget_copies(self) -> None:
        """Drop the reduced copies, which are stale once the adapter has changed."""
        self._copies.clear()
        self.compute_in("float32")

    @torch.no_grad()
    def _copy(self, precision: str, merged: bool) -> Product:
        weight = self.merged_weight() if merged else self.weight
        if precision == "bfloat16":
            bias = None if self.bias is None else self.bias.bfloat16()
            return partial(nn.functional.linear, weight=weight.bfloat16(), bias=bias)
        assert self.input_ranges is not None
        return Int8Linear(weight, self.bias, self.input_ranges, backward=not merged)

    def forward(self, inputs: Tensor) -> Tensor:
        """The layer's output, in the precision last given to `compute_in`."""
        rows = inputs.reshape(-1, inputs.shape[-1])
        if self.probing:
            self.input_ranges = rows.abs().amax(dim=0)
        if self._product is None:
            outputs = float32.linear(rows, self.weight, self.bias)
        else:
            outputs = self._product(rows)
        if self.probing:
            # Or the whole base model would be in memory at once.
            pages.release(self.weight)
        # Probing the base alone gives the same scales at any point of training.
        if self.rank and not (self._merged or self.probing):
            reduced = nn.functional.linear(rows, self.down) * ADAPTER_SCALE
            outputs.addmm_(reduced.to(outputs.dtype), self.up.t().to(outputs.dtype))
        return outputs.view(*inputs.shape[:-1], -1)


def infers_in_int8(layer: nn.Module) -> bool:
    """Whether the layer rounds its input to 8 bits for a result that no batch may change."""
    is_int8 = isinstance(layer, FrozenLinear) and layer.precision == "int8"
    return is_int8 and not torch.is_grad_enabled()


def frozen_layers(module: nn.Module) -> list[FrozenLinear]:
    """Every `FrozenLinear` inside the module."""
    return [layer for layer in module.modules() if isinstance(layer, FrozenLinear)]


def add_adapters(stack: nn.Module, rank: int, first_layer: int = 0) -> None:
    """Freeze `stack` and adapt each linear layer from block number `first_layer` up."""
    stack.requires_grad_(False)
    for name, module in list(stack.named_modules()):
        block = re.search(r"\.(\d+)\.", name)
        if isinstance(module, nn.Linear) and block:
            adapted = int(block[1]) >= first_layer
            stack.set_submodule(name, FrozenLinear(module, rank if adapted else 0))

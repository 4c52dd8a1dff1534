"""Low-rank adapters over frozen linear layers."""

import re

import torch
from torch import Tensor, nn

from .int8 import Int8Linear

ADAPTER_SCALE = 2.0


class FrozenLinear(nn.Module):
    """A pretrained linear layer, with a trainable low-rank update if `rank` is above 0."""

    def __init__(self, linear: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias, self.rank = linear.weight, linear.bias, rank
        self.int8: Int8Linear | None = None
        self.use_int8 = False
        # While set, the next call prepares `int8` from the inputs that it sees.
        self.probing = False
        if rank:
            bound = linear.in_features**-0.5
            self.down = nn.Parameter(torch.empty(rank, linear.in_features).uniform_(-bound, bound))
            self.up = nn.Parameter(torch.zeros(linear.out_features, rank))

    def merged_weight(self) -> Tensor:
        return self.weight + ADAPTER_SCALE * self.up @ self.down if self.rank else self.weight

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        if self.probing:
            self.int8 = Int8Linear(self.weight, self.bias, rows.abs().amax(dim=0))
        if self.use_int8 and self.int8 is not None:
            outputs = self.int8(rows)
        else:
            outputs = nn.functional.linear(rows, self.weight, self.bias)
        # Probing the base alone gives the same scales at any point of training.
        if self.rank and not self.probing:
            reduced = nn.functional.linear(rows, self.down) * ADAPTER_SCALE
            outputs.addmm_(reduced, self.up.t().to(outputs.dtype))
        return outputs.view(*inputs.shape[:-1], -1)


def add_adapters(stack: nn.Module, rank: int, first_layer: int = 0) -> None:
    """Freeze `stack` and adapt each linear layer from block number `first_layer` up."""
    stack.requires_grad_(False)
    for name, module in list(stack.named_modules()):
        block = re.search(r"\.(\d+)\.", name)
        if isinstance(module, nn.Linear) and block:
            adapted = int(block[1]) >= first_layer
            stack.set_submodule(name, FrozenLinear(module, rank if adapted else 0))

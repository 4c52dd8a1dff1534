"""Frozen matrix products in 8-bit integers, forward and backward, for x86 processors."""

import platform
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

# Without VNNI, x86 adds pairs of byte products in 16 bits: 7-bit weights can't overflow that.
_WEIGHT_LEVELS = 63
_INPUT_LEVELS = 127
_INPUT_ZERO = 128
# oneDNN compiles a kernel per shape, so row counts are rounded up to a few sizes.
_ROW_STEP = 16
_TINY = 1e-20


def int8_supported() -> bool:
    """Whether this processor and this build of torch have the kernels."""
    return platform.machine().lower() in ("x86_64", "amd64") and (
        "onednn" in torch.backends.quantized.supported_engines
    )


class Int8Matrix:
    """`rows @ weight.T`. Each row has its own scale, so no row depends on its batch."""

    def __init__(self, weight: Tensor) -> None:
        self.scales = weight.abs().amax(dim=1).clamp_min(_TINY) / _WEIGHT_LEVELS
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        integers = (weight / self.scales[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(integers, None)

    def multiply(self, rows: Tensor, bias: Tensor | None = None) -> Tensor:
        """Overwrites `rows`: working in place keeps them in the processor's cache."""
        count, width = rows.shape
        largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
        scales = largest.clamp_min_(_TINY) / _INPUT_LEVELS
        integers = torch.empty(count + -count % _ROW_STEP, width, dtype=torch.uint8)
        # The cast truncates; the added half makes it round.
        integers[:count] = torch.addcmul(
            torch.tensor(_INPUT_ZERO + 0.5), rows, 1 / scales, out=rows
        )
        # A slice would be a view, which autograd won't let the adapter add to.
        product = self.of_bytes(integers).resize_(count, len(self.scales))
        if bias is None:
            return product.mul_(scales)
        return torch.addcmul(bias, product, scales, out=product)

    def of_bytes(self, integers: Tensor) -> Tensor:
        """The product for rows that are already bytes, before the rows' own scales."""
        return torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, _INPUT_ZERO, self.packed, self.scales, self.zeros,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip


class Int8Linear:
    """Stands in for a frozen linear layer, given the typical range of each input feature."""

    def __init__(
        self, weight: Tensor, bias: Tensor | None, input_ranges: Tensor, backward: bool = True
    ) -> None:
        # A merged weight is a temporary, which must not be kept alive.
        self.weight, self.bias = weight if backward else None, bias
        # A few features are far larger than the rest and would use up all the levels. Moving
        # part of their size into the weights (SmoothQuant) cuts RoBERTa's error by over half.
        ranges = input_ranges.clamp_min(input_ranges.median()).clamp_min(1e-4)
        self.smoothing = (weight.abs().amax(dim=0).clamp_min(1e-4) / ranges).sqrt()
        self.matrix = Int8Matrix(weight / self.smoothing)

    @cached_property
    def transposed(self) -> Int8Matrix:
        """The matrix of the backward pass, which only training builds."""
        assert self.weight is not None
        return Int8Matrix(self.weight.t())

    def __call__(self, rows: Tensor) -> Tensor:
        return _Int8Product.apply(rows, self)


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, layer: Int8Linear) -> Tensor:
        ctx.layer = layer
        return layer.matrix.multiply(rows * layer.smoothing, layer.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.transposed.multiply(gradients[0].clone()), None

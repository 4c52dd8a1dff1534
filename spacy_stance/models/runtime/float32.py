"""The float32 matrix product for inference."""

import platform

import torch
from torch import Tensor, nn

# torch's default on x86 is MKL, which leaves AVX-512 unused on AMD's processors.
_USE_ONEDNN = platform.machine().lower() in ("x86_64", "amd64") and (
    torch.backends.mkldnn.is_available()
)


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`nn.functional.linear`, through oneDNN where it can be. It needs no copy of the weight."""
    # This kernel has no backward pass, and autocast doesn't know it.
    if (
        _USE_ONEDNN
        and rows.is_cpu
        and not torch.is_grad_enabled()
        and not torch.is_autocast_enabled("cpu")
    ):
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return nn.functional.linear(rows, weight, bias)

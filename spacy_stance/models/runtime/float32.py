"""The float32 matrix product for inference."""

import platform

import torch
from torch import Tensor, nn

# torch's default on x86 is MKL, which leaves AVX-512 unused on AMD's processors.
_USE_ONEDNN = platform.machine().lower() in ("x86_64", "amd64") and (
    torch.backends.mkldnn.is_available()
)
_SIZES_PER_DOUBLING, _LEAST_STEP = 8, 8


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`nn.functional.linear`, through oneDNN where it can be. It needs no copy of the weight."""
    # This kernel has no backward pass, and autocast doesn't know it.
    if (
        _USE_ONEDNN
        and rows.is_cpu
        and not torch.is_grad_enabled()
        and not torch.is_autocast_enabled("cpu")
    ):
        count = len(rows)
        if missing := _padded_count(count) - count:
            rows = torch.cat([rows, rows.new_zeros(missing, rows.shape[1])])
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")[:count]
    return nn.functional.linear(rows, weight, bias)


def _padded_count(count: int) -> int:
    """The next of a few sizes: oneDNN compiles a kernel per shape, and keeps 0.6 MB for each."""
    step = max(2 ** count.bit_length() // _SIZES_PER_DOUBLING // 2, _LEAST_STEP)
    return count + -count % step

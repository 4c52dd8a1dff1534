"""Attention over sequences that are laid end to end. Tensors are (tokens, heads, head width)."""

from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

_SHORT_PROMPT_TOKENS = 32


class Layout(Protocol):
    """A way to attend within each of several sequences that lie end to end."""

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """What each query reads. All are (tokens, heads, width of a head)."""


def layout(
    query_lengths: list[int], key_lengths: list[int], masks: Sequence[Tensor], device: torch.device
) -> Layout:
    """`masks` has one (queries, keys) table per sequence, or none at all."""
    if device.type == "cpu" and not _are_short_prompts(query_lengths, masks):
        return OneByOne(query_lengths, key_lengths, masks)
    return Fused(query_lengths, key_lengths, masks, device)


class InFloat64:
    """Gives a query the same float32 bits whatever other queries and sequences are read with it.

    Kernels add in an order that depends on the shapes, and rounding to 8 bits in the next layer
    would blow up the difference. In float64 it is too small to reach the result.
    """

    def __init__(self, inner: Layout) -> None:
        self.inner = inner

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """What the inner layout reads."""
        return self.inner.attend(queries.double(), keys.double(), values.double()).float()


def _are_short_prompts(lengths: list[int], masks: Sequence[Tensor]) -> bool:
    """A call for each would cost more than the arithmetic. Texts have no masks, and stay apart."""
    return bool(masks) and max(lengths) <= _SHORT_PROMPT_TOKENS and not torch.is_grad_enabled()


class OneByOne:
    """No padding, and each sequence gets the very same bits in any batch."""

    def __init__(
        self, query_lengths: list[int], key_lengths: list[int], masks: Sequence[Tensor]
    ) -> None:
        self.query_lengths, self.key_lengths = query_lengths, key_lengths
        self.masks: Sequence[Tensor | None] = masks or [None] * len(query_lengths)

    # On a CPU, attention's backward pass is slower in bfloat16 than in float32.
    @torch.autocast("cpu", enabled=False)
    def attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """One call per sequence."""

        def by_sequence(packed: Tensor, lengths: list[int]) -> Sequence[Tensor]:
            wide = packed.to(torch.promote_types(packed.dtype, torch.float32))
            return wide[None].transpose(1, 2).split(lengths, dim=2)

        read = [
            scaled_dot_product_attention(query, key, value, attn_mask=mask).transpose(1, 2)
            for query, key, value, mask in zip(
                by_sequence(queries, self.query_lengths),
                by_sequence(keys, self.key_lengths),
                by_sequence(values, self.key_lengths),
                self.masks,
                strict=True,
            )
        ]
        return torch.cat(read, dim=1)[0]


class Fused:
    """One kernel for the batch, since a GPU waits on launches. Only attention sees padding."""

    def __init__(
        self,
        query_lengths: list[int],
        key_lengths: list[int],
        masks: Sequence[Tensor],
        device: torch.device,
    ) -> None:
        query_places, real_queries = _padded_places(query_lengths)
        key_places, real_keys = _padded_places(key_lengths)
        visible = real_keys[:, None, None, :]
        if masks:
            # A padded query keeps seeing the real keys: an empty row would give NaN.
            visible = visible.repeat(1, 1, real_queries.shape[1], 1)
            for own, mask in zip(visible, masks, strict=True):
                own[0, : len(mask), : mask.shape[1]] = mask
        real = real_queries.flatten().nonzero()[:, 0]
        self.query_places, self.key_places, self.visible, self.real = (
            table.to(device) for table in (query_places, key_places, visible, real)
        )

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """One call for all sequences, padded to the longest."""
        read = scaled_dot_product_attention(
            _by_head(queries, self.query_places),
            _by_head(keys, self.key_places),
            _by_head(values, self.key_places),
            attn_mask=self.visible,
        )
        return read.transpose(1, 2).flatten(0, 1).index_select(0, self.real)


def _by_head(packed: Tensor, places: Tensor) -> Tensor:
    # Plain indexing would sort the places in its backward pass.
    return packed.index_select(0, places.flatten()).unflatten(0, places.shape).transpose(1, 2)


def _padded_places(lengths: list[int]) -> tuple[Tensor, Tensor]:
    """Per (sequence, position): the packed row, and whether the sequence is that long."""
    sizes, positions = torch.tensor(lengths)[:, None], torch.arange(max(lengths))
    real = positions < sizes
    return sizes.cumsum(0) - sizes + positions % sizes, real

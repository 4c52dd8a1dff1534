"""Cross-attention that never makes keys and values of the text.

For a prompt of a few tokens it is cheaper to push each query back through the key weights,
attend over the encoder's states themselves, and apply the value weights to the result.
"""

from typing import Any

import torch
from torch import Tensor

from spacy_stance.models.runtime.lora import ADAPTER_SCALE, infers_in_int8


def is_cheaper(attention: Any, query_lengths: list[int], key_lengths: list[int]) -> bool:
    """Whether `attend` would cost less than ordinary cross-attention for these lengths."""
    # A probe must reach every layer, and a GPU would wait on the loop over sequences.
    if getattr(attention.k_proj, "probing", False) or not attention.k_proj.weight.is_cpu:
        return False
    # The two ways round differently in int8, and the batch must not choose between them.
    if infers_in_int8(attention.k_proj):
        return False
    width, queries = attention.embed_dim, sum(query_lengths)
    reads = sum(q * k for q, k in zip(query_lengths, key_lengths, strict=True))
    # The factor allows for these products being thin, and so slow per operation.
    return 2 * (queries * width + attention.num_heads * reads) < sum(key_lengths) * width


def attend(
    attention: Any, states: Tensor, text: Tensor, query_lengths: list[int], key_lengths: list[int]
) -> Tensor:
    """Cross-attention from `states` to `text`, without making the text's keys and values."""
    heads, width = attention.num_heads, attention.embed_dim
    shares = weights(attention, states, text, query_lengths, key_lengths)
    mixtures = [own @ source for own, source in zip(shares, text.split(key_lengths), strict=True)]
    mixed = torch.cat(mixtures).view(len(states), heads, width).transpose(0, 1)
    read = _through_values(attention.v_proj, mixed).transpose(0, 1).reshape(len(states), width)
    return attention.out_proj(read + attention.v_proj.bias)


def weights(
    attention: Any, states: Tensor, text: Tensor, query_lengths: list[int], key_lengths: list[int]
) -> list[Tensor]:
    """Per sequence, how much each (query, head) attends to each token of its text."""
    queries = (attention.q_proj(states) * attention.scaling).view(
        len(states), attention.num_heads, -1
    )
    # The key bias adds the same to every score of a query, so the softmax cancels it.
    probes = _through_keys(attention.k_proj, queries.transpose(0, 1)).transpose(0, 1)
    return [
        (own.flatten(0, 1) @ source.t()).softmax(dim=1)
        for own, source in zip(probes.split(query_lengths), text.split(key_lengths), strict=True)
    ]


def _per_head(weight: Tensor, heads: int) -> Tensor:
    return weight.view(heads, -1, weight.shape[1])


def _through_keys(layer: Any, queries: Tensor) -> Tensor:
    """(heads, tokens, head width) to (heads, tokens, model width)."""
    probes = queries @ _per_head(layer.weight, len(queries))
    if getattr(layer, "rank", 0):
        probes = probes + ADAPTER_SCALE * queries @ _per_head(layer.up, len(queries)) @ layer.down
    return probes


def _through_values(layer: Any, mixed: Tensor) -> Tensor:
    """(heads, tokens, model width) to (heads, tokens, head width)."""
    read = mixed @ _per_head(layer.weight, len(mixed)).mT
    if getattr(layer, "rank", 0):
        read = read + ADAPTER_SCALE * (mixed @ layer.down.t()) @ _per_head(layer.up, len(mixed)).mT
    return read

"""BART's forward pass over Hugging Face's weights, on sequences laid end to end.

Nothing is padded: linear layers see one long matrix, and attention runs per sequence.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from . import short_prompt_attention
from .prompt_tree import PromptTree

BATCH_TOKENS = 2048


@dataclass
class Memory:
    """The encoder's output, and the keys and values that each decoder layer makes of it."""

    states: Tensor
    lengths: list[int]
    projections: dict[int, tuple[Tensor, Tensor]] = field(default_factory=dict)


def encode(bart: Any, inputs: Sequence[Sequence[int]], dropout: float = 0.0) -> Memory:
    lengths = [len(ids) for ids in inputs]
    tokens = [token for ids in inputs for token in ids]
    positions = [position for length in lengths for position in range(length)]
    states = _embed(bart.encoder, tokens, positions, dropout)
    for layer in bart.encoder.layers:
        states = _self_attention(layer, states, lengths, [None] * len(lengths), dropout)
        states = _feed_forward(layer, states, dropout)
    return Memory(states, lengths)


def decode(bart: Any, memory: Memory, trees: Sequence[PromptTree], dropout: float = 0.0) -> Tensor:
    """The last hidden state of every node; tree number i reads encoder input number i."""
    lengths = [len(tree) for tree in trees]
    tokens = [token for tree in trees for token in tree.tokens]
    positions = [position for tree in trees for position in tree.positions]
    states = _embed(bart.decoder, tokens, positions, dropout)
    masks = [tree.attention_mask().to(states.device) for tree in trees]
    for index, layer in enumerate(bart.decoder.layers):
        states = _self_attention(layer, states, lengths, masks, dropout)
        read = _cross_attention(layer.encoder_attn, index, states, lengths, memory)
        states = layer.encoder_attn_layer_norm(states + _drop(read, dropout))
        states = _feed_forward(layer, states, dropout)
    return states


def _drop(states: Tensor, rate: float) -> Tensor:
    return functional.dropout(states, rate) if rate else states


def _embed(stack: Any, tokens: list[int], positions: list[int], dropout: float) -> Tensor:
    table = stack.embed_positions
    ids, places = torch.tensor([tokens, positions], device=table.weight.device)
    states = stack.embed_tokens(ids) + functional.embedding(places + table.offset, table.weight)
    return _drop(stack.layernorm_embedding(states), dropout)


def _self_attention(
    layer: Any, states: Tensor, lengths: list[int], masks: Sequence[Tensor | None], dropout: float
) -> Tensor:
    attention = layer.self_attn
    keys, values = attention.k_proj(states), attention.v_proj(states)
    read = _attend(attention, states, keys, values, lengths, lengths, masks)
    return layer.self_attn_layer_norm(states + _drop(read, dropout))


def _cross_attention(
    attention: Any, index: int, states: Tensor, lengths: list[int], memory: Memory
) -> Tensor:
    if index not in memory.projections:
        if short_prompt_attention.is_cheaper(attention, lengths, memory.lengths):
            return short_prompt_attention.attend(
                attention, states, memory.states, lengths, memory.lengths
            )
        memory.projections[index] = attention.k_proj(memory.states), attention.v_proj(memory.states)
    keys, values = memory.projections[index]
    return _attend(attention, states, keys, values, lengths, memory.lengths, [None] * len(lengths))


def _feed_forward(layer: Any, states: Tensor, dropout: float) -> Tensor:
    update = layer.fc2(layer.activation_fn(layer.fc1(states)))
    return layer.final_layer_norm(states + _drop(update, dropout))


def _attend(
    attention: Any,
    states: Tensor,
    keys: Tensor,
    values: Tensor,
    query_lengths: list[int],
    key_lengths: list[int],
    masks: Sequence[Tensor | None],
) -> Tensor:
    def by_sequence(packed: Tensor, lengths: list[int]) -> list[Tensor]:
        heads = packed.view(1, len(packed), attention.num_heads, -1)
        return [part.transpose(1, 2) for part in heads.split(lengths, dim=1)]

    read = [
        functional.scaled_dot_product_attention(query, key, value, attn_mask=mask).transpose(1, 2)
        for query, key, value, mask in zip(
            by_sequence(attention.q_proj(states), query_lengths),
            by_sequence(keys, key_lengths),
            by_sequence(values, key_lengths),
            masks,
            strict=True,
        )
    ]
    return attention.out_proj(torch.cat(read, dim=1).view(len(states), -1))

"""Beam search with T5, in which an input's beams share their keys and values for it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from torch import Tensor


@contextmanager
def sharing_inputs(model: Any, beams: int) -> Iterator[None]:
    """Inside the block the model can only run `beam_search`, with this number of beams.

    Cross-attention treats each position alone, so an input's beams can pass as one sequence.
    """

    def joined(_: Any, given: tuple[Tensor], named: dict[str, Any]) -> tuple[Any, Any]:
        (states,) = given
        for name in ("key_value_states", "attention_mask"):
            named[name] = None if named[name] is None else named[name][::beams]
        return (states.reshape(-1, beams, states.shape[-1]),), named

    def parted(_: Any, __: Any, output: tuple[Any, ...]) -> tuple[Any, ...]:
        return output[0].reshape(-1, 1, output[0].shape[-1]), *output[1:]

    with ExitStack() as hooks:
        for block in model.decoder.block:
            hooks.enter_context(block.layer[1].register_forward_pre_hook(joined, with_kwargs=True))
            hooks.enter_context(block.layer[1].register_forward_hook(parted))
        yield


def beam_search(model: Any, inputs: Any, beams: int, most_tokens: int) -> Tensor:
    """All beams of each input, the likeliest first."""
    from transformers import DynamicCache, EncoderDecoderCache

    class BeamCache(EncoderDecoderCache):
        def reorder_cache(self, beam_idx: Any) -> None:
            # The input's keys are the same for all of its beams.
            self.self_attention_cache.reorder_cache(beam_idx)

    return model.generate(
        **inputs,
        num_beams=beams,
        num_return_sequences=beams,
        max_new_tokens=most_tokens,
        cache=BeamCache(DynamicCache(), DynamicCache()),
    )

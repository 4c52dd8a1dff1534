"""Running any Hugging Face encoder on texts or text pairs, with little padding."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..errors import InputError
from .batching import padded_batches
from .lora import add_adapters
from .tokens import PlainTokenizer

_BATCH_TOKENS = 2048
_BATCH_PADDING = 64
# RoBERTa's positions start at 2.
_RESERVED_POSITIONS = 2


class TextEncoder(nn.Module):
    def __init__(
        self, model: Any, tokenizer: Any, lora_rank: int, first_adapted_layer: int
    ) -> None:
        super().__init__()
        self.tokenizer = PlainTokenizer(tokenizer)
        self._pad_id = tokenizer.pad_token_id
        self._uses_segments = "token_type_ids" in tokenizer.model_input_names
        positions = getattr(model.config, "max_position_embeddings", -1)
        self.max_tokens = (positions if positions > 0 else 512) - _RESERVED_POSITIONS
        self.width: int = model.config.hidden_size
        self.model = model.float()
        # RoBERTa's checkpoint has no pooler weights; a head that needs a pooler trains its own.
        self.model.pooler = None
        if lora_rank:
            add_adapters(self.model, lora_rank, first_adapted_layer)

    def set_dropout(self, rate: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def batches(
        self, texts: Sequence[tuple[str, str | None]]
    ) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        """Batches of like length: their rows in `texts`, last hidden states and mask."""
        inputs = [self.tokenizer.model_input(*text) for text in texts]
        lengths = [len(ids) for ids, _ in inputs]
        if max(lengths) > self.max_tokens:
            raise InputError(
                f"The input {texts[lengths.index(max(lengths))][0][:40]!r}... takes "
                f"{max(lengths)} tokens, and the encoder reads {self.max_tokens}. Shorten the "
                "conclusion or target or, in training data, split the text."
            )
        for rows in padded_batches(lengths, _BATCH_TOKENS, _BATCH_PADDING):
            mask = self._padded([[1] * lengths[row] for row in rows], 0)
            batch = {"input_ids": self._padded([inputs[row][0] for row in rows], self._pad_id)}
            if self._uses_segments:
                batch["token_type_ids"] = self._padded([inputs[row][1] for row in rows], 0)
            yield rows, self.model(**batch, attention_mask=mask).last_hidden_state, mask.bool()

    def _padded(self, rows: list[list[int]], value: int) -> Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=value).to(self.model.device)

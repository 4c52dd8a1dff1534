"""The stance paper's baseline: an encoder with a three-way classifier."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from spacy_stance.labels import STANCES
from spacy_stance.models.runtime.text_encoder import TextEncoder
from spacy_stance.models.runtime.tokens import single_spaced
from spacy_stance.models.stance.base import StanceLosses, StanceModel
from spacy_stance.models.stance.settings import ClassifierSettings, LabelledPair, Pair


class StanceClassifier(StanceModel):
    def __init__(
        self, settings: ClassifierSettings, fitted: dict[str, Any], model: Any, tokenizer: Any
    ) -> None:
        super().__init__(settings, {**fitted, "names_targets": False})
        self.encoder = TextEncoder(
            model, tokenizer, settings.lora_rank, settings.first_adapted_layer
        )
        self.tokenizer = self.encoder.tokenizer
        self.head = nn.Linear(self.encoder.width, len(STANCES))

    def label_states(self, pairs: Sequence[Pair]) -> Tensor:
        texts = [
            (single_spaced(pair.text), single_spaced(f"{pair.target} {pair.knowledge}"))
            for pair in pairs
        ]
        first_tokens = torch.empty(len(pairs), self.encoder.width, device=self.device)
        for rows, states, _ in self.encoder.batches(texts):
            first_tokens[rows] = states[:, 0].float()
        return first_tokens

    def label_logits(self, states: Tensor) -> Tensor:
        return self.head(states).float()

    def losses(self, batch: Sequence[LabelledPair], dropout: float = 0.0) -> StanceLosses:
        self.encoder.set_dropout(dropout)
        logits = self.label_logits(self.label_states([item.pair for item in batch]))
        gold = logits.new_tensor([item.gold for item in batch])
        none = logits.new_zeros(())
        return StanceLosses(nn.functional.cross_entropy(logits, gold, reduction="sum"), none, none)

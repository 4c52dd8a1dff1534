"""The stance paper's baseline: an encoder with a three-way classifier."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from spacy_stance.labels import STANCES
from spacy_stance.models.runtime.text_encoder import TextEncoder
from spacy_stance.models.stance.base import StanceModel
from spacy_stance.models.stance.settings import ClassifierSettings, LabelledPair, Pair


class StanceClassifier(StanceModel):
    """Reads the text and the target as a sentence pair. It names no targets."""

    def __init__(
        self, settings: ClassifierSettings, fitted: dict[str, Any], model: Any, tokenizer: Any
    ) -> None:
        super().__init__(settings, fitted)
        self.encoder = TextEncoder(
            model, tokenizer, settings.lora_rank, settings.first_adapted_layer, settings.ignore_case
        )
        self.tokenizer = self.encoder.tokenizer
        self.head = nn.Linear(self.encoder.width, len(STANCES))

    def label_states(self, pairs: Sequence[Pair]) -> Tensor:
        """The encoder's state at the first token, one row per pair."""
        prose, phrase = self.tokenizer.as_prose, self.tokenizer.as_phrase
        texts = [(prose(pair.text), phrase(f"{pair.target} {pair.knowledge}")) for pair in pairs]
        first_tokens = torch.empty(len(pairs), self.encoder.width, device=self.device)
        for rows, states, _ in self.encoder.batches(texts):
            first_tokens[rows] = states[:, 0].float()
        return first_tokens

    def label_logits(self, states: Tensor) -> Tensor:
        """The classifier's three logits per state."""
        return self.head(states).float()

    def loss(
        self, batch: Sequence[LabelledPair], dropout: float, weights: Mapping[str, float]
    ) -> Tensor:
        """Cross-entropy, which has no parts to weigh."""
        self.encoder.set_dropout(dropout)
        logits = self.label_logits(self.label_states([item.pair for item in batch]))
        gold = logits.new_tensor([item.gold for item in batch])
        return nn.functional.cross_entropy(logits, gold, reduction="sum")

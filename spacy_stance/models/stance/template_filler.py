"""What the losses and target naming need of the network that calls them."""

from collections.abc import Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

from spacy_stance.models.stance.templates import Sequences, Templates


class TemplateFiller(Protocol):
    """An encoder-decoder that fills in the blanks of its templates."""

    bart: Any
    templates: Templates

    @property
    def device(self) -> torch.device:
        """Where its weights are."""

    def states_before(
        self, filled: Sequence[Sequences], wanted: Sequence[range], dropout: float = 0.0
    ) -> Tensor:
        """The decoder's states that predict the `wanted` tokens of each output."""

    def label_logits(self, states: Tensor) -> Tensor:
        """The logits of the three label words."""

    def vocabulary_logits(self, states: Tensor) -> Tensor:
        """The logits of every token."""

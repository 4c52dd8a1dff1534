"""What the stance pipe needs of a network."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from spacy_stance.models.runtime.network import PROBE_TEXT, Network
from spacy_stance.models.runtime.tokens import PlainTokenizer
from spacy_stance.models.stance.settings import LabelledPair, Pair


class StanceModel(Network):
    """A new architecture gives `label_states`, `label_logits` and `loss`, and a tokenizer.

    Its settings hold `base`, `revision`, `window_tokens` and `passage_tokens`.
    """

    tokenizer: PlainTokenizer
    noted_attention: dict[Pair, Tensor] | None = None

    def __init__(self, settings: Any, fitted: dict[str, Any]) -> None:
        super().__init__()
        self.settings = settings
        self.fitted = {
            "calibration": {"temperature": 1.0, "bias": [0.0, 0.0, 0.0]},
            "names_targets": False,
            **fitted,
        }

    def label_states(self, pairs: Sequence[Pair]) -> Tensor:
        """The vector from which the label is read, one row per pair."""
        raise NotImplementedError

    def label_logits(self, states: Tensor) -> Tensor:
        """Per state, the logits of favor, against and neutral."""
        raise NotImplementedError

    def prepare_training(self, weights: Mapping[str, float]) -> None:
        """Called before the first step, with the `weights` that `loss` will get."""

    def loss(
        self, batch: Sequence[LabelledPair], dropout: float, weights: Mapping[str, float]
    ) -> Tensor:
        """Summed over the pairs. `weights` are the pipe's settings for a loss of several parts."""
        raise NotImplementedError

    @property
    def names_targets(self) -> bool:
        """Whether it learned to say what a text is about."""
        return self.fitted["names_targets"]

    def name_targets(self, texts: Sequence[str]) -> list[str]:
        """The target of each text, if `names_targets`."""
        raise NotImplementedError

    def probe(self) -> None:
        """Run one pair through every layer."""
        self.label_states([Pair(PROBE_TEXT, "the new policy")])

    @contextmanager
    def noting_attention(self) -> Iterator[dict[Pair, Tensor]]:
        """For pairs scored inside the block, the attention paid to each token of the text.

        An architecture that has none to show leaves the result empty.
        """
        self.noted_attention = {}
        try:
            yield self.noted_attention
        finally:
            self.noted_attention = None

    def probabilities(self, pairs: Sequence[Pair]) -> Tensor:
        """Per pair, the calibrated probabilities of favor, against and neutral."""
        # Apple's GPUs have no float64.
        logits = self.label_logits(self.label_states(pairs)).cpu().double()
        calibration = self.fitted["calibration"]
        return (logits / calibration["temperature"] + torch.tensor(calibration["bias"])).softmax(1)

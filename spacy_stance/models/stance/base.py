"""What the stance pipe needs of a network."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from spacy_stance.models.runtime.network import PROBE_TEXT, Network
from spacy_stance.models.runtime.tokens import PlainTokenizer
from spacy_stance.models.stance.settings import Pair


class StanceLosses(NamedTuple):
    """Each is summed over the pairs and, within a pair, averaged over the learned tokens."""

    denoising: Tensor
    target_prediction: Tensor
    unlikelihood: Tensor


class StanceModel(Network):
    kind = "stance"
    tokenizer: PlainTokenizer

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
        raise NotImplementedError

    def probe(self) -> None:
        self.label_states([Pair(PROBE_TEXT, "the new policy")])

    def probabilities(self, pairs: Sequence[Pair]) -> Tensor:
        logits = self.label_logits(self.label_states(pairs)).double().cpu()
        calibration = self.fitted["calibration"]
        return (logits / calibration["temperature"] + torch.tensor(calibration["bias"])).softmax(1)

"""One-vs-all heads: a pooling, one binary classifier per label, and a way to sample."""

import torch
from torch import Tensor, nn

from spacy_stance.errors import InputError
from spacy_stance.models.runtime.text_encoder import mean_pooled

POOLINGS = ("mean", "pooled", "attention")
SAMPLINGS = ("all", "down", "weighted")


class Voter(nn.Module):
    """One binary head per label, all with the same pooling and sampling."""

    def __init__(self, width: int, positive_rates: Tensor, pooling: str, sampling: str) -> None:
        super().__init__()
        if pooling not in POOLINGS or sampling not in SAMPLINGS:
            raise InputError(
                f"A voter's pooling must be one of {POOLINGS} and its sampling one of "
                f"{SAMPLINGS}; got {pooling!r} and {sampling!r}."
            )
        self.pooling, self.sampling = pooling, sampling
        self.positive_rates: Tensor
        self.register_buffer("positive_rates", positive_rates.clamp(1e-3, 1 - 1e-3))
        self.heads = nn.Linear(width, len(positive_rates))
        if pooling == "pooled":
            self.pooler = nn.Linear(width, width)
            nn.init.eye_(self.pooler.weight)
        if pooling == "attention":
            self.queries = nn.Parameter(torch.zeros(len(positive_rates), width))
        if sampling == "all":
            # Starting at the base rates saves the steps that it would take to learn them.
            self.heads.bias.data = self.positive_rates.logit()

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """The logits, as (texts, labels)."""
        if self.pooling == "mean":
            return self.heads(mean_pooled(states, mask))
        if self.pooling == "pooled":
            return self.heads(self.pooler(states[:, 0]).tanh())
        attention = (states @ self.queries.t()).masked_fill(~mask[..., None], -torch.inf)
        return (attention.softmax(dim=1) * self.heads(states)).sum(dim=1)

    def class_weights(self, gold: Tensor) -> Tensor:
        """How much each (example, label) counts as a yes and as a no; a soft label is part of each.

        The mean of their sum over a training set is 1.
        """
        shares = torch.stack([gold, 1 - gold])
        if self.sampling == "all":
            return shares
        class_rates = torch.stack([self.positive_rates, 1 - self.positive_rates])[:, None]
        if self.sampling == "weighted":
            return shares * 0.5 / class_rates
        # Each head sees all of its rarer class and an equally large draw of the other.
        rarer_rate = class_rates.amin(dim=0)
        return shares * (torch.rand_like(gold) < rarer_rate / class_rates) * 0.5 / rarer_rate

    def loss(self, logits: Tensor, gold: Tensor) -> Tensor:
        """Summed over examples, averaged over labels. NaN in `gold` means unknown."""
        return self.weighted_loss(logits, self.class_weights(gold))

    def weighted_loss(self, logits: Tensor, class_weights: Tensor) -> Tensor:
        """The same for weights that were drawn beforehand."""
        yes, no = class_weights.nan_to_num()
        log_sigmoid, logits = nn.functional.logsigmoid, logits.float()
        return -(yes * log_sigmoid(logits) + no * log_sigmoid(-logits)).mean(dim=1).sum()

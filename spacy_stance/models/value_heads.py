"""One-vs-all heads: a pooling, one binary classifier per label, and a way to sample."""

import torch
from torch import Tensor, nn

from ..errors import InputError

POOLINGS = ("mean", "pooled", "attention")
SAMPLINGS = ("all", "down", "weighted")


def mean_pooled(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


class Voter(nn.Module):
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
        if self.pooling == "mean":
            return self.heads(mean_pooled(states, mask))
        if self.pooling == "pooled":
            return self.heads(self.pooler(states[:, 0]).tanh())
        attention = (states @ self.queries.t()).masked_fill(~mask[..., None], -torch.inf)
        return (attention.softmax(dim=1) * self.heads(states)).sum(dim=1)

    def example_weights(self, gold: Tensor) -> Tensor:
        """How much each (example, label) counts; the mean over a training set is 1."""
        if self.sampling == "all":
            return torch.ones_like(gold)
        class_rate = torch.where(gold > 0.5, self.positive_rates, 1 - self.positive_rates)
        if self.sampling == "weighted":
            return 0.5 / class_rate
        # Each head sees all of its rarer class and an equally large draw of the other.
        rarer_rate = torch.minimum(self.positive_rates, 1 - self.positive_rates)
        return (torch.rand_like(gold) < rarer_rate / class_rate) * 0.5 / rarer_rate

    def loss(self, logits: Tensor, gold: Tensor) -> Tensor:
        """Summed over examples, averaged over labels. NaN in `gold` means unknown.

        A soft label is part yes and part no, and each part has its own class's weight.
        """
        yes = (gold * self.example_weights(torch.ones_like(gold))).nan_to_num()
        no = ((1 - gold) * self.example_weights(torch.zeros_like(gold))).nan_to_num()
        log_sigmoid, logits = nn.functional.logsigmoid, logits.float()
        return -(yes * log_sigmoid(logits) + no * log_sigmoid(-logits)).mean(dim=1).sum()

"""One encoder pass for all value heads, after Zaikis et al. (2023)."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from spacy_stance.labels import SIDES
from spacy_stance.models.runtime.network import PROBE_TEXT, Network
from spacy_stance.models.runtime.text_encoder import TextEncoder, mean_pooled
from spacy_stance.models.runtime.tokens import single_spaced
from spacy_stance.models.values.heads import Voter
from spacy_stance.models.values.settings import Argument, ValuesSettings
from spacy_stance.models.values.voting import vote_margin


class ValuesNetwork(Network):
    """`fitted` must hold `labels` and `finer_labels`, each a map from name to positive rate."""

    settings: ValuesSettings

    def __init__(
        self, settings: ValuesSettings, fitted: dict[str, Any], model: Any, tokenizer: Any
    ) -> None:
        super().__init__()
        self.settings = settings
        count = len(fitted["labels"])
        self.fitted = {
            "thresholds": [[0.5] * count for _ in settings.voters],
            "calibration": {"slope": [1.0] * count, "bias": [0.0] * count},
            **fitted,
        }
        self.encoder = TextEncoder(
            model, tokenizer, settings.lora_rank, settings.first_adapted_layer, settings.ignore_case
        )
        self.tokenizer, width = self.encoder.tokenizer, self.encoder.width
        rates = torch.tensor(list(fitted["labels"].values()))
        self.voters: Any = nn.ModuleList(Voter(width, rates, **voter) for voter in settings.voters)
        self.stance_head = nn.Linear(width, len(SIDES))
        finer_rates = torch.tensor(list(fitted["finer_labels"].values()))
        self.finer = Voter(width, finer_rates, "attention", "all") if len(finer_rates) else None

    def probe(self) -> None:
        """Run one argument through every layer."""
        self.voter_logits([Argument(PROBE_TEXT)])

    def prompt(self, argument: Argument) -> str:
        """Conclusion, connecting phrase and premise as one sentence."""
        premise = single_spaced(argument.premise)
        if argument.conclusion is None:
            return self.tokenizer.in_usual_case(premise)
        phrases = self.settings.connecting_phrases[argument.stance] if argument.stance else ["."]
        phrase = phrases[int(torch.randint(len(phrases), ())) if self.training else 0]
        conclusion = single_spaced(argument.conclusion).removesuffix(".")
        return self.tokenizer.in_usual_case(f"{conclusion}{phrase} {premise}")

    def voter_logits(self, arguments: Sequence[Argument]) -> Tensor:
        """(arguments, voters, labels)"""
        shape = len(arguments), len(self.voters), len(self.fitted["labels"])
        logits = torch.empty(shape, device=self.device)
        for rows, states, mask in self.encoder.batches(
            [(self.prompt(one), None) for one in arguments]
        ):
            logits[rows] = torch.stack([v(states, mask).float() for v in self.voters], dim=1)
        return logits.cpu()

    def decide(self, logits: Tensor) -> tuple[Tensor, Tensor]:
        """Which labels win the vote, and each label's calibrated probability."""
        margin = vote_margin(logits.double(), torch.tensor(self.fitted["thresholds"]))
        slope, bias = (torch.tensor(self.fitted["calibration"][key]) for key in ("slope", "bias"))
        return margin > 0, (margin * slope + bias).sigmoid()

    def values_loss(self, arguments: Sequence[Argument], gold: Tensor, finer: Tensor) -> Tensor:
        """Summed over the arguments. The finer labels only help to shape the encoder."""
        loss = torch.zeros((), device=self.device)
        gold, finer = gold.to(self.device), finer.to(self.device)
        prompts = [(self.prompt(one), None) for one in arguments]
        weights = torch.stack([voter.class_weights(gold) for voter in self.voters])
        # An argument that down-sampling left out of every head need not be read.
        counts = weights.nan_to_num().sum(dim=(0, 1, 3)) + finer.isfinite().sum(dim=1)
        drawn = counts.nonzero()[:, 0].tolist() or [0]
        for places, states, mask in self.encoder.batches([prompts[row] for row in drawn]):
            rows = [drawn[place] for place in places]
            for voter, own in zip(self.voters, weights[:, :, rows], strict=True):
                loss = loss + voter.weighted_loss(voter(states, mask), own) / len(self.voters)
            if self.finer is not None:
                loss = loss + self.finer.loss(self.finer(states, mask), finer[rows])
        return loss

    def adaptation_loss(self, arguments: Sequence[Argument]) -> Tensor:
        """Task adaptation: tell the stance from the premise and the conclusion."""
        prose, cased = self.tokenizer.as_prose, self.tokenizer.in_usual_case
        pairs = [(prose(one.premise), cased(str(one.conclusion))) for one in arguments]
        gold = torch.tensor([SIDES.index(str(one.stance)) for one in arguments], device=self.device)
        loss = torch.zeros((), device=self.device)
        for rows, states, mask in self.encoder.batches(pairs):
            logits = self.stance_head(mean_pooled(states, mask)).float()
            loss = loss + nn.functional.cross_entropy(logits, gold[rows], reduction="sum")
        return loss

"""One encoder pass for all value heads, after Zaikis et al. (2023)."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..errors import InputError
from ..labels import SIDES
from .batching import padded_batches
from .lora import add_adapters
from .network import PROBE_TEXT, Network
from .tokens import PlainTokenizer, single_spaced
from .value_heads import Voter, mean_pooled
from .values_settings import Argument, ValuesSettings
from .voting import vote_margin

_BATCH_TOKENS = 2048
_BATCH_PADDING = 64
# RoBERTa's positions start at 2.
_RESERVED_POSITIONS = 2


class ValuesNetwork(Network):
    """`fitted` must hold `labels` and `finer_labels`, each a map from name to positive rate."""

    kind = "values"
    settings: ValuesSettings

    def __init__(
        self, settings: ValuesSettings, fitted: dict[str, Any], encoder: Any, tokenizer: Any
    ) -> None:
        super().__init__()
        self.settings = settings
        count = len(fitted["labels"])
        self.fitted = {
            "thresholds": [[0.5] * count for _ in settings.voters],
            "calibration": {"slope": [1.0] * count, "bias": [0.0] * count},
            **fitted,
        }
        self.tokenizer = PlainTokenizer(tokenizer)
        self._pad_id = tokenizer.pad_token_id
        self._uses_segments = "token_type_ids" in tokenizer.model_input_names
        positions = getattr(encoder.config, "max_position_embeddings", -1)
        self.max_tokens = (positions if positions > 0 else 512) - _RESERVED_POSITIONS
        self.encoder = encoder.float()
        # RoBERTa's checkpoint has no pooler weights; a "pooled" voter trains its own.
        self.encoder.pooler = None
        if settings.lora_rank:
            add_adapters(self.encoder, settings.lora_rank, settings.first_adapted_layer)
        width = encoder.config.hidden_size
        rates = torch.tensor(list(fitted["labels"].values()))
        self.voters: Any = nn.ModuleList(Voter(width, rates, **voter) for voter in settings.voters)
        self.stance_head = nn.Linear(width, len(SIDES))
        finer_rates = torch.tensor(list(fitted["finer_labels"].values()))
        self.finer = Voter(width, finer_rates, "attention", "all") if len(finer_rates) else None

    def probe(self) -> None:
        self.voter_logits([Argument(PROBE_TEXT)])

    def set_dropout(self, rate: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def prompt(self, argument: Argument) -> str:
        """Conclusion, connecting phrase and premise as one sentence."""
        premise = single_spaced(argument.premise)
        if argument.conclusion is None:
            return premise
        phrases = self.settings.connecting_phrases[argument.stance] if argument.stance else ["."]
        phrase = phrases[int(torch.randint(len(phrases), ())) if self.training else 0]
        return f"{single_spaced(argument.conclusion).removesuffix('.')}{phrase} {premise}"

    def voter_logits(self, arguments: Sequence[Argument]) -> Tensor:
        """(arguments, voters, labels)"""
        shape = len(arguments), len(self.voters), len(self.fitted["labels"])
        logits = torch.empty(shape, device=self.device)
        for rows, states, mask in self._encode([(self.prompt(one), None) for one in arguments]):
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
        for rows, states, mask in self._encode([(self.prompt(one), None) for one in arguments]):
            for voter in self.voters:
                loss = loss + voter.loss(voter(states, mask), gold[rows]) / len(self.voters)
            if self.finer is not None:
                loss = loss + self.finer.loss(self.finer(states, mask), finer[rows])
        return loss

    def adaptation_loss(self, arguments: Sequence[Argument]) -> Tensor:
        """Task adaptation: tell the stance from the premise and the conclusion."""
        pairs = [(single_spaced(one.premise), one.conclusion) for one in arguments]
        gold = torch.tensor([SIDES.index(str(one.stance)) for one in arguments], device=self.device)
        loss = torch.zeros((), device=self.device)
        for rows, states, mask in self._encode(pairs):
            logits = self.stance_head(mean_pooled(states, mask)).float()
            loss = loss + nn.functional.cross_entropy(logits, gold[rows], reduction="sum")
        return loss

    def _encode(
        self, texts: Sequence[tuple[str, str | None]]
    ) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        """Batches of like length: their rows in `texts`, last hidden states and mask."""
        inputs = [self.tokenizer.model_input(*text) for text in texts]
        lengths = [len(ids) for ids, _ in inputs]
        if max(lengths) > self.max_tokens:
            raise InputError(
                f"The argument {texts[lengths.index(max(lengths))][0][:40]!r}... takes "
                f"{max(lengths)} tokens, and the encoder reads {self.max_tokens}. Shorten the "
                "conclusion or, in training data, split the premise."
            )
        for rows in padded_batches(lengths, _BATCH_TOKENS, _BATCH_PADDING):
            mask = self._padded([[1] * lengths[row] for row in rows], 0)
            batch = {"input_ids": self._padded([inputs[row][0] for row in rows], self._pad_id)}
            if self._uses_segments:
                batch["token_type_ids"] = self._padded([inputs[row][1] for row in rows], 0)
            yield rows, self.encoder(**batch, attention_mask=mask).last_hidden_state, mask.bool()

    def _padded(self, rows: list[list[int]], value: int) -> Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=value).to(self.device)

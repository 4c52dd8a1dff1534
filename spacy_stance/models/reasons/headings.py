"""A generator that words what several sentences share, and a judge of what it writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from torch import Tensor

from spacy_stance.models.reasons.beams import beam_search, sharing_inputs
from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.models.runtime.hub import base_folder, reading_base
from spacy_stance.models.runtime.lora import FrozenLinear, add_adapters
from spacy_stance.models.runtime.network import PROBE_TEXT, CpuNetwork
from spacy_stance.models.runtime.threads import in_parallel

# The claim comes first, so that the heading has only to shorten it.
_BETWEEN, _NO_POINT = ". Heading: ", "They share no point"
_SENTENCE_WORDS, _TOPIC_WORDS = 28, 16
# A "word" may be any length.
_MOST_INPUT_TOKENS = 320
_BEAMS, _MOST_TOKENS = 4, 32
# So many are written at once, whatever the number of cores, since padding can move a wording.
_GROUPS = 4


@dataclass(frozen=True)
class HeadingSettings:
    """`base` is a T5. `judge` is a classifier of text pairs with the label "entailment"."""

    kind: ClassVar[str] = "headings"
    architecture: ClassVar[str] = "spacy-stance.HeadingWriter.v1"

    base: str = "google/flan-t5-base"
    revision: str | None = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
    lora_rank: int = 4
    judge: str = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
    judge_revision: str | None = "262ae02f29173eec1c250f90804dc7edc677dcff"


class Group(NamedTuple):
    """Sentences on a topic. `claim` and `heading` are blank if they share no point."""

    topic: str
    sentences: Sequence[str]
    claim: str = ""
    heading: str = ""


class HeadingWriter(CpuNetwork):
    """From sentences that give one reason to its claim and its heading."""

    settings: HeadingSettings

    def __init__(self, settings: HeadingSettings) -> None:
        super().__init__()
        self.settings, self.fitted = settings, {}
        self.model, self.tokenizer = _load("Seq2SeqLM", settings.base, settings.revision)
        add_adapters(self.model, settings.lora_rank)
        # At every step of writing, the output layer is a fifth of the weights.
        self.model.lm_head = FrozenLinear(self.model.lm_head, rank=0)

    @classmethod
    def read(cls, folder: Path) -> "HeadingWriter":
        """The writer that was saved in the folder."""
        checkpoint = Checkpoint.read(folder)
        writer = cls(HeadingSettings(**checkpoint.settings))
        writer.load_weights(checkpoint.weights)
        writer.fitted = checkpoint.fitted
        return writer.eval()

    def probe(self) -> None:
        """Run one group through every layer."""
        self.loss([Group("Policy", [PROBE_TEXT], "The policy costs too much", "High cost")])

    def loss(self, groups: Sequence[Group]) -> Tensor:
        """The mean over the tokens of their claims and headings."""
        labels = self._tokens(
            [one.claim + _BETWEEN + one.heading if one.claim else _NO_POINT for one in groups]
        )
        ignored = labels.input_ids.masked_fill(labels.attention_mask == 0, -100)
        inputs = self._tokens(list(map(_prompt, groups)))
        return self.model(**inputs, labels=ignored, use_cache=False).loss

    def drafts(self, groups: Sequence[Group]) -> list[list[tuple[str, str]]]:
        """Per group: headings with their claims, the likeliest first, and blanks for "no point"."""
        prompts = list(map(_prompt, groups))
        batches = [
            self._tokens(prompts[at : at + _GROUPS]) for at in range(0, len(groups), _GROUPS)
        ]
        search = partial(beam_search, self.model, beams=_BEAMS, most_tokens=_MOST_TOKENS)
        with sharing_inputs(self.model, _BEAMS):
            written = list(in_parallel(search, batches, self.device))
        return [self._parsed(beams) for own in written for beams in own.split(_BEAMS)]

    def _parsed(self, written: Tensor) -> list[tuple[str, str]]:
        ended = written[(written == self.tokenizer.eos_token_id).any(dim=1)]
        parts = (self.tokenizer.decode(ids, True).partition(_BETWEEN) for ids in ended)
        # A claim may also begin as the refusal does, and then wander off.
        return [
            (name.strip(), f"{claim.strip()}.")
            if name and _NO_POINT[:10] not in claim
            else ("", "")
            for claim, _, name in parts
        ]

    def _tokens(self, texts: list[str]) -> Any:
        return _tokens(self.tokenizer, texts)


class Judge(CpuNetwork):
    """Tells whether a sentence entails a claim."""

    def __init__(self, base: str, revision: str | None) -> None:
        super().__init__()
        self.model, self.tokenizer = _load("SequenceClassification", base, revision)
        add_adapters(self.model, 0)
        self.eval()

    def probe(self) -> None:
        """Run one pair through every layer."""
        self.entailment([PROBE_TEXT], "The policy costs too much.")

    def entailment(self, sentences: Sequence[str], claim: str) -> list[float]:
        """The probability for each sentence."""
        column = self.model.config.label2id["entailment"]

        def chance(inputs: Any) -> float:
            return float(self.model(**inputs).logits.softmax(dim=1)[0, column])

        pairs = [_tokens(self.tokenizer, [(sentence, claim)]) for sentence in sentences]
        return list(in_parallel(chance, pairs, self.device))


def _tokens(tokenizer: Any, texts: list) -> Any:
    return tokenizer(
        texts,
        padding=True,
        truncation=True,
        max_length=_MOST_INPUT_TOKENS,
        return_tensors="pt",
        split_special_tokens=True,
    )


def _prompt(group: Group) -> str:
    def opening(text: str, words: int) -> str:
        return " ".join(text.split()[:words])

    listed = " | ".join(opening(sentence, _SENTENCE_WORDS) for sentence in group.sentences)
    topic = opening(group.topic, _TOPIC_WORDS)
    return f"Topic: {topic} Comments: {listed} What point do they share?"


def _load(task: str, base: str, revision: str | None) -> tuple[Any, Any]:
    folder = base_folder(base, revision)
    with reading_base(folder):
        import transformers

        model = getattr(transformers, f"AutoModelFor{task}").from_pretrained(folder, dtype="auto")
        # The judge's table of words is most of it. Left as it is stored, it stays in its file.
        table = model.get_input_embeddings()
        table.register_forward_hook(lambda _, __, rows: rows.float())
        for parameter in model.parameters():
            if parameter is not table.weight:
                parameter.data = parameter.data.float()
        return model, transformers.AutoTokenizer.from_pretrained(folder)

"""The settings of a values network, and the arguments that it reads."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple


def _voters() -> list[dict[str, str]]:
    return [
        {"pooling": "mean", "sampling": "all"},
        {"pooling": "pooled", "sampling": "down"},
        {"pooling": "attention", "sampling": "weighted"},
    ]


def _connecting_phrases() -> dict[str, list[str]]:
    """Table 2 of Zaikis et al. (2023)."""
    return {
        "favor": [
            " so",
            " thus",
            " therefore",
            ". Subsequently",
            ". As a result",
            ". So it is valid to say that",
            ", so it is true that",
        ],
        "against": [" so it is wrong that", " so it is not valid to say that"],
    }


@dataclass(frozen=True)
class ValuesSettings:
    """An encoder, and the sets of heads that vote on each value."""

    kind: ClassVar[str] = "values"
    architecture: ClassVar[str] = "spacy-stance.ValueHeads.v1"

    base: str | None = None
    revision: str | None = None
    # 0 fine-tunes every weight.
    lora_rank: int = 16
    first_adapted_layer: int = 0
    # Each voter is one set of one-vs-all heads.
    voters: list[dict[str, str]] = field(default_factory=_voters)
    # Training draws one at random; inference takes the first.
    connecting_phrases: dict[str, list[str]] = field(default_factory=_connecting_phrases)
    # A longer premise is read in passages of this size.
    window_tokens: int = 192
    # Read every word in its usual letter case, so that capitals and title case change nothing.
    ignore_case: bool = False


class Argument(NamedTuple):
    """A text and, if known, what it argues for or against."""

    premise: str
    conclusion: str | None = None
    # "favor" or "against"; without it no connecting phrase is used.
    stance: str | None = None

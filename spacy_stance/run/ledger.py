"""The two ways of counting: by submission and by distinct letter."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from spacy_stance.analysis.predictor import Score
from spacy_stance.labels import STANCES
from spacy_stance.tables.cleaning import text_id
from spacy_stance.tables.comments import Comment

BASES = {"submissions": "By submission", "letters": "By distinct letter"}


@dataclass(slots=True)
class Wording:
    """One distinct text, as it bears on one target."""

    id: str
    row: int
    text: str
    campaign: int | None
    score: Score
    submissions: int = 0
    # A campaign is one letter, shared equally among its wordings.
    letters: float = 1.0

    @property
    def confidence(self) -> float:
        return self.score.probabilities[STANCES.index(self.score.label)]


@dataclass
class Tally:
    total: int
    shares: dict[str, float]


def collect_wordings(
    comments: Iterable[Comment], target: str, scores: dict[str, Score]
) -> list[Wording]:
    found: dict[str, Wording] = {}
    for comment in comments:
        if comment.text not in found:
            key = text_id(comment.text, target)
            found[comment.text] = Wording(
                key, comment.row, comment.text, comment.campaign, scores[key]
            )
        found[comment.text].submissions += comment.weight
    variants = Counter(wording.campaign for wording in found.values())
    for wording in found.values():
        if wording.campaign is not None:
            wording.letters = 1 / variants[wording.campaign]
    return list(found.values())


def tally(wordings: list[Wording], basis: str) -> Tally:
    counts = dict.fromkeys(STANCES, 0.0)
    for wording in wordings:
        counts[wording.score.label] += getattr(wording, basis)
    total = sum(counts.values())
    return Tally(round(total), {label: count / total for label, count in counts.items()})

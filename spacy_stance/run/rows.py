"""What a run knows about one row of its input."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spacy_stance.labels import STANCES
from spacy_stance.run.reasons_held import ANY_SIDE, Match, Said
from spacy_stance.tables.comments import Comment

MODEL, LEARNED, PERSON = "model", "learned", "person"
# The model is in doubt when it gives its own label less than this.
DOUBT_BELOW = 0.7


class Score(NamedTuple):
    """The models' answer for one text and target."""

    label: str
    probabilities: Sequence[float]
    evidence: Sequence[int] | None
    values: Sequence[str]


class Answer(NamedTuple):
    """The run's answer for one text and target: the model's, unless `learn` has changed it."""

    score: Score
    label: str
    source: str
    # Never fitted to this text's own label, so that a labelled sample can measure their error.
    probabilities: Sequence[float]
    # None in a run without reasons.
    said: Said | None = None

    @classmethod
    def of(
        cls, score: Score, learned: Sequence[float] | None = None, given: str | None = None
    ) -> "Answer":
        """A person's label wins over learned probabilities, and those over the model's."""
        answer = cls(score, score.label, MODEL, score.probabilities)
        if learned is not None:
            answer = cls(score, _likeliest(learned), LEARNED, learned)
        return answer if given is None else answer._replace(label=given, source=PERSON)

    @property
    def predicted(self) -> str:
        """The label that the run would give if no person had labelled this text."""
        is_learned = self.probabilities != self.score.probabilities
        return _likeliest(self.probabilities) if is_learned else self.score.label

    @property
    def confidence(self) -> float:
        """How likely the label is to be right."""
        return 1.0 if self.source == PERSON else self.probabilities[STANCES.index(self.label)]

    @property
    def reasons(self) -> list[Match]:
        """Those of its own side: the model can't tell "it is safer" from "it is no safer"."""
        matches = self.said.matches if self.said else ()
        return [match for match in matches if match.side in (self.label, ANY_SIDE)]

    @property
    def evidence(self) -> Sequence[int] | None:
        """The model's evidence speaks only for the model's label."""
        return self.score.evidence if self.label == self.score.label else None


class Row(NamedTuple):
    """A comment, the cells of its row, and an answer for each target if it was scored."""

    comment: Comment
    cells: Sequence[str]
    answers: Mapping[str, Answer]


def _likeliest(probabilities: Sequence[float]) -> str:
    return STANCES[max(range(len(STANCES)), key=probabilities.__getitem__)]

"""One target's shares, corrected by the labels that a run has."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from spacy_stance.analysis.sample import draw
from spacy_stance.labels import STANCES
from spacy_stance.run.ledger import BASES, Wording
from spacy_stance.stats.prevalence import Interval, corrected_shares, inclusion_probabilities

# The intervals rest on a normal approximation.
MIN_LABELS = 30


@dataclass
class Correction:
    sample_size: int
    agreements: int
    # Labels that come after a gap in the draw, as happens when rows were added since.
    unused_labels: int
    # By basis, then label. None when too few texts are labelled.
    shares: dict[str, dict[str, Interval]] | None


def correct(
    wordings: list[Wording], labels: dict[str, str], trained_on: dict[str, str]
) -> Correction:
    drawn = draw(wordings, trained_on)
    sample = list(takewhile(lambda wording: wording.id in labels, drawn.wordings))
    correction = Correction(
        sample_size=len(sample),
        agreements=sum(labels[wording.id] == wording.score.label for wording in sample),
        unused_labels=sum(wording.id in labels for wording in drawn.wordings) - len(sample),
        shares=None,
    )
    if len(sample) < min(MIN_LABELS, len(drawn.wordings)):
        return correction

    # The texts that the model was trained on have labels too, and count exactly.
    known = [wording for wording in wordings if wording.id in trained_on]
    units = known + drawn.wordings
    chances = inclusion_probabilities(drawn.sizes, drawn.uniforms, len(sample))[: len(sample)]
    inclusion = np.concatenate([np.ones(len(known)), chances])
    names = [trained_on[w.id] for w in known] + [labels[w.id] for w in sample]
    truth = np.array([STANCES.index(name) for name in names])
    predicted = np.array([wording.score.probabilities for wording in units])
    correction.shares = {}
    for basis in BASES:
        weights = np.array([getattr(wording, basis) for wording in units], dtype=float)
        shares = corrected_shares(predicted, weights, np.arange(len(truth)), truth, inclusion)
        correction.shares[basis] = dict(zip(STANCES, shares, strict=True))
    return correction

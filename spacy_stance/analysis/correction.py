"""One target's shares, corrected by the labels that a run has."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from spacy_stance.analysis.sample import draw
from spacy_stance.labels import STANCES
from spacy_stance.run.ledger import BASES, Ledger, Wording
from spacy_stance.stats.prevalence import Floats, Interval, Unlabelled, shares_from_sample

# The intervals rest on a normal approximation.
MIN_LABELS = 30


@dataclass
class Correction:
    """What the labelled sample says about one target."""

    sample_size: int
    agreements: int
    # Labels that come after a gap in the draw, as happens when rows were added since.
    unused_labels: int
    # By basis, then label. None when too few texts are labelled.
    shares: dict[str, dict[str, Interval]] | None


def correct(
    ledger: Ledger, target: str, labels: dict[str, str], trained_on: dict[str, str]
) -> Correction:
    """Uses the draw from its start, as far as every text has a label."""
    drawn = draw(ledger, target, len(labels) + 1, trained_on)
    sample = list(takewhile(lambda wording: wording.id in labels, drawn.wordings))
    sampled = {wording.id for wording in sample}
    # The texts that the model was trained on have labels too, and count exactly.
    known: list[Wording] = []
    others = {basis: Unlabelled(np.zeros(len(STANCES))) for basis in BASES}
    unused = 0
    for wording in ledger.wordings(target):
        if wording.id in trained_on:
            known.append(wording)
        elif wording.id not in sampled:
            unused += wording.id in labels
            own = _probabilities(wording)
            others = {b: others[b].including(getattr(wording, b), own) for b in BASES}
    agreements = sum(labels[wording.id] == wording.answer.predicted for wording in sample)
    correction = Correction(len(sample), agreements, unused, shares=None)
    if len(sample) < min(MIN_LABELS, len(drawn.sizes)):
        return correction

    units = known + sample
    inclusion = np.concatenate([np.ones(len(known)), drawn.chances(len(sample))])
    names = [trained_on[w.id] for w in known] + [labels[w.id] for w in sample]
    truth = np.array([STANCES.index(name) for name in names])
    correction.shares = {}
    predicted = np.array([_probabilities(wording) for wording in units])
    for basis in BASES:
        weights = np.array([getattr(wording, basis) for wording in units], dtype=float)
        shares = shares_from_sample(predicted, weights, truth, inclusion, others[basis])
        correction.shares[basis] = dict(zip(STANCES, shares, strict=True))
    return correction


def _probabilities(wording: Wording) -> Floats:
    """Stored probabilities are rounded, and must sum to 1 for the weights to add up."""
    rounded = np.array(wording.answer.probabilities)
    return rounded / rounded.sum()

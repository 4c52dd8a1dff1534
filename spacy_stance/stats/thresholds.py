"""Decision thresholds for multi-label scores, on the logit scale."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from spacy_stance.stats.metrics import Floats, label_scores, multilabel_scores

Gold = NDArray[np.bool_]
# A head that learned from balanced classes needs a high threshold for a rare label.
_GRID = np.linspace(-8, 8, 161)
_SLOPES = np.linspace(-1, 1, 21)
# A neighbour-averaged score keeps the choice off lucky spikes.
_SMOOTHING = np.hanning(9) / np.hanning(9).sum()


def _smoothed(scores: Floats) -> Floats:
    return np.apply_along_axis(np.convolve, 0, scores, _SMOOTHING, mode="same")


def _best_offset(logits: Floats, gold: Gold) -> tuple[float, float]:
    scores = _smoothed(multilabel_scores(gold, logits > _GRID[:, None, None])["official_f1"])
    return float(scores.max()), float(_GRID[scores.argmax()])


def shared(logits: Floats, gold: Gold, rates: Floats) -> Floats:
    """One threshold for all labels."""
    return np.full(len(rates), _best_offset(logits, gold)[1])


def by_rate(logits: Floats, gold: Gold, rates: Floats) -> Floats:
    """A threshold per label, on one line over the log-odds of the label's training rate."""
    odds = np.log(rates / (1 - rates))
    odds -= odds.mean()
    (_, offset), slope = max((_best_offset(logits - s * odds, gold), s) for s in _SLOPES)
    return offset + slope * odds


def per_label(logits: Floats, gold: Gold, rates: Floats) -> Floats:
    """Each label's own best F1; a label with no positive example takes the shared threshold."""
    f1 = _smoothed(label_scores(gold, logits > _GRID[:, None, None])[2])
    return np.where(gold.any(axis=0), _GRID[f1.argmax(axis=0)], shared(logits, gold, rates))


def blended(logits: Floats, gold: Gold, rates: Floats) -> Floats:
    """`per_label`, drawn towards `by_rate` the fewer positives a label has."""
    trust = gold.sum(axis=0) / (gold.sum(axis=0) + 200)
    return trust * per_label(logits, gold, rates) + (1 - trust) * by_rate(logits, gold, rates)


METHODS: dict[str, Callable[[Floats, Gold, Floats], Floats]] = {
    method.__name__: method for method in (shared, by_rate, per_label, blended)
}

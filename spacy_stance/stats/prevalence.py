"""Shares corrected by a labelled sample: prediction-powered inference on a priority sample."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_Z = NormalDist().inv_cdf(0.975)
# A sample in which the model made no mistake does not show that it makes none.
_UNSEEN_ERRORS = 2


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


def draw_order(sizes: Floats, uniforms: Floats) -> NDArray[np.intp]:
    """Order units so that the first n, for any n, are a sample that favours large ones."""
    return np.argsort(uniforms / sizes, kind="stable")


def inclusion_probabilities(sizes: Floats, uniforms: Floats, count: int) -> Floats:
    """Return each unit's chance of being among the first `count`, given the others' draws."""
    if count >= len(sizes):
        return np.ones(len(sizes))
    threshold = np.partition(uniforms / sizes, count)[count]
    return np.minimum(1.0, sizes * threshold)


def corrected_share(
    predicted: Floats, weights: Floats, sampled: NDArray[np.intp], truth: Floats, inclusion: Floats
) -> Interval:
    """Estimate one class's weighted share, with a 95% interval.

    `predicted` (the class's probability) and `weights` cover all units. `truth` (0 or 1) and
    `inclusion` cover the units at the indices `sampled`. Units that were sure to be sampled
    count exactly. For the rest, the model's mean is corrected by its error on the sample.
    """
    weights = weights / weights.sum()
    certain = inclusion >= 1
    known = float(weights[sampled[certain]] @ truth[certain])
    rest = np.ones(len(weights), dtype=bool)
    rest[sampled[certain]] = False
    rest_weight = float(weights[rest].sum())
    drawn, labels, chance = sampled[~certain], truth[~certain], inclusion[~certain]
    model_mean = float(weights[rest] @ predicted[rest]) / rest_weight if rest_weight else 0.0
    if len(drawn) < 3:
        return Interval(known + rest_weight * model_mean, known, known + rest_weight)

    expansion = weights[drawn] / chance
    expansion /= expansion.sum()
    spread = expansion**2 * (1 - chance)
    scores = predicted[drawn] - expansion @ predicted[drawn]
    deviations = labels - expansion @ labels
    # Lean on the model only as far as it tracks the labels, so a poor one costs nothing.
    score_variance = spread @ scores**2
    reliance = spread @ (scores * deviations) / score_variance if score_variance > 1e-18 else 0.0
    reliance = float(np.clip(reliance, 0, 2))
    share = float(expansion @ labels + reliance * (model_mean - expansion @ predicted[drawn]))
    variance = spread @ (deviations - reliance * scores) ** 2 * len(drawn) / (len(drawn) - 2)
    margin = _Z * float(np.sqrt(variance + _UNSEEN_ERRORS * spread.mean()))
    share = min(1.0, max(0.0, share))
    bounds = (share, max(0.0, share - margin), min(1.0, share + margin))
    return Interval(*(known + rest_weight * bound for bound in bounds))

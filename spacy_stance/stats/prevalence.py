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


def corrected_shares(
    predicted: Floats, weights: Floats, sampled: NDArray[np.intp], truth: NDArray, inclusion: Floats
) -> list[Interval]:
    """Estimate each class's weighted share, with a 95% interval.

    `predicted` (a row of probabilities each) and `weights` cover all units. `truth` (class
    indices) and `inclusion` cover the units at the indices `sampled`. Units that were sure to be
    sampled count exactly. For the rest, the model's mean is corrected by its error on the sample.
    """
    weights = weights / weights.sum()
    labels = np.eye(predicted.shape[1])[truth]
    certain = inclusion >= 1
    known = weights[sampled[certain]] @ labels[certain]
    weights[sampled[certain]] = 0
    rest = weights.sum()
    model_mean = weights @ predicted / (rest or 1)
    drawn = sampled[~certain]
    if len(drawn) < 3:
        share, margin = model_mean, np.ones_like(model_mean)
    else:
        share, margin = _rectify(
            model_mean, predicted[drawn], labels[~certain], weights[drawn], inclusion[~certain]
        )
    bounds = known + rest * np.clip([share, share - margin, share + margin], 0, 1)
    return [Interval(*column) for column in bounds.T.tolist()]


def _rectify(
    model_mean: Floats, predicted: Floats, labels: Floats, weights: Floats, inclusion: Floats
) -> tuple[Floats, Floats]:
    expansion = weights / inclusion
    expansion /= expansion.sum()
    spread = expansion**2 * (1 - inclusion)
    scores = predicted - expansion @ predicted
    deviations = labels - expansion @ labels
    # Lean on the model only as far as it tracks the labels, so a poor one costs nothing.
    # One factor for all classes keeps their shares summing to 1.
    covariance, score_variance = (spread @ (scores * x).sum(axis=1) for x in (deviations, scores))
    reliance = np.clip(covariance / score_variance, 0, 2) if score_variance > 1e-18 else 0.0
    share = np.maximum(0, expansion @ labels + reliance * (model_mean - expansion @ predicted))
    variance = spread @ (deviations - reliance * scores) ** 2 * len(labels) / (len(labels) - 2)
    return share / share.sum(), _Z * np.sqrt(variance + _UNSEEN_ERRORS * spread.mean())

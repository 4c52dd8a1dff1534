"""A logistic layer over a model's answers, fitted to a few labels and cross-validated."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_stance.stats.metrics import confusion_matrix, macro_f1_of_present

Floats = NDArray[np.float64]
_FOLDS = 10
# How far each part may move from "leave the model as it is": the spread of its Gaussian prior.
_MIXING_SPREAD, _BIAS_SPREAD, _FEATURE_SPREAD = 0.5, 1.5, 2.0
_FLOOR = 1e-4
# The nats by which the labels must be better explained than by their frequencies alone.
_MIN_EVIDENCE = 2.0


class CrossFit(NamedTuple):
    """`probabilities` has a row for every unit, and none was fitted to its own unit's label."""

    probabilities: Floats
    # Macro-F1 on the labelled units.
    before: float
    after: float
    gained: bool


def cross_fit(
    predicted: Floats, features: Any, labelled: NDArray[np.intp], truth: NDArray
) -> CrossFit:
    """Fit once per fold. A labelled unit gets its own fold's answer, any other the mean of all.

    `predicted` (the model's probabilities) and `features` (a dense or sparse matrix) cover all
    units, and `truth` those at the indices `labelled`.
    """
    classes = predicted.shape[1]
    odds = np.log(np.maximum(predicted, _FLOOR))
    odds -= odds.mean(axis=1, keepdims=True)
    # A feature that no labelled unit has would keep a weight of zero.
    features = features[:, np.flatnonzero(abs(features[labelled]).sum(axis=0))]
    folds = np.empty(len(truth), dtype=int)
    folds[np.argsort(truth, kind="stable")] = np.arange(len(truth)) % _FOLDS
    mean, own = np.zeros_like(odds), np.empty((len(truth), classes))
    for fold in np.unique(folds):
        rows = labelled[folds != fold]
        weights = _fit(odds[rows], features[rows], truth[folds != fold])
        answers = _probabilities(weights, odds, features)
        mean += answers / len(np.unique(folds))
        own[folds == fold] = answers[labelled[folds == fold]]
    mean[labelled] = own

    before, after = (
        macro_f1_of_present(confusion_matrix(truth, table.argmax(axis=1), classes))
        for table in (predicted[labelled], own)
    )
    # On labels that nothing explains, F1 can still rise by luck.
    frequencies = np.bincount(truth)[truth] / len(truth)
    evidence = np.log(own[np.arange(len(truth)), truth] / frequencies).sum()
    return CrossFit(mean, before, after, bool(after > before and evidence > _MIN_EVIDENCE))


def _probabilities(weights: Floats, odds: Floats, features: Any) -> Floats:
    from scipy.special import softmax

    classes = odds.shape[1]
    mixing, bias, rest = weights[:classes], weights[classes], weights[classes + 1 :]
    logits = odds + odds @ mixing * _MIXING_SPREAD + bias * _BIAS_SPREAD
    return softmax(logits + features @ rest * _FEATURE_SPREAD, axis=1)


def _fit(odds: Floats, features: Any, truth: NDArray) -> Floats:
    from scipy.optimize import minimize

    classes = odds.shape[1]
    shape, gold = (classes + 1 + features.shape[1], classes), np.eye(classes)[truth]

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        answers = _probabilities(flat.reshape(shape), odds, features)
        errors = answers - gold
        gradient = np.vstack(
            [
                odds.T @ errors * _MIXING_SPREAD,
                errors.sum(axis=0) * _BIAS_SPREAD,
                features.T @ errors * _FEATURE_SPREAD,
            ]
        )
        loss = -np.log(np.maximum((answers * gold).sum(axis=1), 1e-300)).sum()
        return loss + flat @ flat / 2, gradient.ravel() + flat

    start = np.zeros(shape).ravel()
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x.reshape(shape)

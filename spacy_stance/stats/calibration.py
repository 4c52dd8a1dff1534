"""Whether probabilities match how often the model is right."""

import numpy as np
from numpy.typing import ArrayLike


def reliability_bins(
    probabilities: ArrayLike, gold: ArrayLike, bins: int = 10
) -> list[tuple[int, float, float]]:
    """Count, mean confidence and accuracy of each non-empty, equally wide confidence bin."""
    table = np.asarray(probabilities, dtype=np.float64)
    confidence, correct = table.max(axis=1), table.argmax(axis=1) == np.asarray(gold)
    bin_of_row = np.minimum((confidence * bins).astype(int), bins - 1)
    members = (bin_of_row == index for index in np.unique(bin_of_row))
    return [
        (int(rows.sum()), float(confidence[rows].mean()), float(correct[rows].mean()))
        for rows in members
    ]


def expected_calibration_error(probabilities: ArrayLike, gold: ArrayLike, bins: int = 10) -> float:
    counts, confidence, accuracy = np.array(reliability_bins(probabilities, gold, bins)).T
    return float(np.average(np.abs(confidence - accuracy), weights=counts))

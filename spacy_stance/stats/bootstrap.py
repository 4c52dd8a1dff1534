"""Bootstrap intervals for classification scores."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from spacy_stance.stats.prevalence import Interval

_RESAMPLES = 1000


def bootstrap(counts: NDArray, statistic: Callable[[NDArray], list[float]]) -> list[Interval]:
    """Give each of a statistic's values a 95% percentile interval.

    `counts` cross-tabulates the rows, as a confusion matrix does. Drawing its cells from a
    multinomial is the same as resampling the rows, at a cost that does not grow with them.
    """
    total = int(counts.sum())
    draws = np.random.default_rng(0).multinomial(total, counts.ravel() / total, _RESAMPLES)
    values = [statistic(draw.reshape(counts.shape)) for draw in draws]
    lows, highs = np.percentile(values, [2.5, 97.5], axis=0)
    return [
        Interval(float(value), float(low), float(high))
        for value, low, high in zip(statistic(counts), lows, highs, strict=True)
    ]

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


def bootstrap_rows(groups: NDArray, statistic: Callable[[NDArray], float]) -> Interval:
    """A 95% percentile interval for a statistic of row numbers.

    Rows with the same number in `groups`, such as one text's targets, are drawn together.
    """
    rows, members = np.arange(len(groups)), np.unique(groups, return_inverse=True)[1]
    count = members.max() + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    values = [statistic(rows.repeat(draw[members])) for draw in draws]
    return Interval(statistic(rows), *map(float, np.percentile(values, [2.5, 97.5])))

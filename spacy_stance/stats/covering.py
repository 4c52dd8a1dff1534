"""Choosing a few exemplars that between them match as many items as they can."""

import numpy as np
from numpy.typing import NDArray

_MATCHES = 0.5
# An exemplar must bring this many other owners, and this share of them, that no other one has.
_MIN_OWNERS, _MIN_SHARE = 1, 0.01
# One that matches mostly what is matched already is a repeat.
_MIN_NEW_PART = 0.5
_FITNESS_POWER = 1.0


def cover(
    matches: NDArray, owners: NDArray, rows: NDArray, fitness: NDArray, most: int
) -> list[int]:
    """Greedy facility location. Returns up to `most` columns of `matches`, the widest first.

    `matches` scores each item against each candidate, from 0 to 1. Candidate i is the item at
    `rows[i]`. An exemplar earns nothing from its own owner, and a prolific owner counts for little
    more than another.
    """
    mutual = np.maximum(matches[rows], matches[rows].T)
    matches = np.where(owners[:, None] == owners[rows], 0, matches).astype(np.float32)
    weights = (np.bincount(owners)[owners] ** -0.5).astype(np.float32)
    whole, covered = weights @ matches, np.zeros(len(matches), dtype=np.float32)
    needed = max(_MIN_OWNERS, _MIN_SHARE * len(np.unique(owners)))
    is_open = np.ones(len(rows), dtype=bool)
    chosen: list[int] = []
    while len(chosen) < most:
        gains = weights @ np.maximum(matches - covered[:, None], 0)
        is_open &= gains >= _MIN_NEW_PART * whole
        for column in np.argsort(-gains * fitness**_FITNESS_POWER, kind="stable"):
            if is_open[column]:
                is_open[column] = False
                new = (matches[:, column] >= _MATCHES) & (covered < _MATCHES)
                if len(np.unique(owners[new])) >= needed:
                    break
        else:
            break
        chosen.append(int(column))
        covered = np.maximum(covered, matches[:, column])
        is_open &= mutual[column] < _MATCHES
    return chosen

"""Grouping vectors by meaning, and choosing one member to stand for each large group."""

import numpy as np
from numpy.typing import NDArray

# The mean cosine down to which groups are joined, and that from which an exemplar is a repeat.
_JOINED, _REPEAT = 0.25, 0.45
# A group must have this many owners, and this share of them.
_MIN_OWNERS, _MIN_SHARE = 2, 0.03
# What an e-fold better fitness is worth in cosine with the group's centre.
_FITNESS_WEIGHT = 0.25


def exemplars(vectors: NDArray, owners: NDArray, fitness: NDArray, most: int) -> list[int]:
    """The rows of up to `most` exemplars, from the group with the most owners down.

    `vectors` have unit length. A row of `fitness` 0 counts in its group, and is never chosen.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(vectors) < _MIN_OWNERS:
        return []
    distances = squareform(1 - vectors @ vectors.T, checks=False).clip(min=0)
    labels = fcluster(linkage(distances, "average"), 1 - _JOINED, "distance")
    groups = [np.flatnonzero(labels == label) for label in dict.fromkeys(labels)]
    sizes = np.array([len(np.unique(owners[rows])) for rows in groups])
    needed = max(_MIN_OWNERS, _MIN_SHARE * len(np.unique(owners)))
    chosen: list[int] = []
    for group in np.argsort(-sizes, kind="stable")[: (sizes >= needed).sum()]:
        rows = groups[group]
        centre = vectors[rows].mean(axis=0)
        rows = rows[(fitness[rows] > 0) & (vectors[rows] @ vectors[chosen].T < _REPEAT).all(axis=1)]
        if len(rows) and len(chosen) < most:
            nearness = vectors[rows] @ centre / np.linalg.norm(centre)
            chosen.append(int(rows[(nearness + _FITNESS_WEIGHT * np.log(fitness[rows])).argmax()]))
    return chosen

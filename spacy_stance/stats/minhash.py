"""Group near-copies with MinHash, in time and memory that grow with the number of texts."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

SHINGLE_WORDS = 3
MIN_SIMILARITY = 0.5
_HASHES = 128
_HASHES_PER_BAND = 4
_BLOCK = 4096
# RandomState's stream is frozen, so groups stay the same across NumPy versions.
_ODD = np.random.RandomState(0).randint(0, 2**63, (2, _HASHES), dtype=np.uint64) * 2 + 1


def signature(words: NDArray[np.uint64]) -> NDArray[np.uint32]:
    """Sketch a text of at least three words, given as one integer for each word."""
    runs = len(words) - SHINGLE_WORDS + 1
    shingles = sum(words[i : i + runs] * _ODD[1, i] for i in range(SHINGLE_WORDS))
    column = np.asarray(shingles)[:, None]
    column ^= column >> np.uint64(29)
    blocks = [(column[i : i + _BLOCK] * _ODD[0]).min(axis=0) for i in range(0, runs, _BLOCK)]
    return (np.minimum.reduce(blocks) >> np.uint64(32)).astype(np.uint32)


def near_copy_groups(texts: Iterable[NDArray[np.uint64]]) -> NDArray[np.int64]:
    """Give each text a group number, shared by texts linked by half their three-word runs."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    row_type = np.dtype((np.uint32, (_HASHES,)))
    signatures = np.asarray(np.fromiter(map(signature, texts), row_type), dtype=np.uint32)
    count = len(signatures)
    groups = np.arange(count)
    for start in range(0, _HASHES if count else 0, _HASHES_PER_BAND):
        band = slice(start, start + _HASHES_PER_BAND)
        keys = (signatures[:, band] * _ODD[1, band]).sum(axis=1)
        _, firsts, buckets = np.unique(keys, return_index=True, return_inverse=True)
        # Each text meets only the first of its bucket, so a large campaign is not quadratic.
        others = firsts[buckets]
        apart = np.flatnonzero(groups != groups[others])
        similarity = (signatures[apart] == signatures[others[apart]]).mean(axis=1)
        linked = apart[similarity >= MIN_SIMILARITY]
        edges = (np.ones(len(linked)), (groups[linked], groups[others[linked]]))
        groups = connected_components(coo_array(edges, (count, count)), directed=False)[1][groups]
    return groups.astype(np.int64)

"""Which of several yes/no traits differ between two groups beyond chance."""

from collections.abc import Sequence

_LEVEL = 0.05


def differ(hits: Sequence[tuple[int, int]], totals: tuple[int, int]) -> list[bool]:
    """Fisher's exact test on each pair of counts, with Holm's correction for their number."""
    from scipy.stats import fisher_exact

    chances = [
        fisher_exact([[hit, total - hit] for hit, total in zip(pair, totals, strict=True)]).pvalue
        for pair in hits
    ]
    found = [False] * len(hits)
    for rank, index in enumerate(sorted(range(len(hits)), key=chances.__getitem__)):
        if chances[index] * (len(hits) - rank) >= _LEVEL:
            break
        found[index] = True
    return found

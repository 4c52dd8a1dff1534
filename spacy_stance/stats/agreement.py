"""How far coders agree, beyond what chance would give."""

from collections import Counter
from collections.abc import Iterable, Sequence


def cohens_kappa(pairs: Sequence[Sequence[str]]) -> float | None:
    """For two coders' labels of the same units. None if both only ever gave one label."""
    same = sum(first == second for first, second in pairs) / len(pairs)
    firsts, seconds = (Counter(labels) for labels in zip(*pairs, strict=True))
    chance = sum(count * seconds[label] for label, count in firsts.items()) / len(pairs) ** 2
    return (same - chance) / (1 - chance) if chance < 1 else None


def krippendorffs_alpha(units: Iterable[Sequence[str]]) -> float | None:
    """For nominal labels, with two or more on each unit. None if they are all one label."""
    totals: Counter[str] = Counter()
    observed = 0.0
    for labels in units:
        totals.update(labels)
        observed += _unlike_pairs(Counter(labels)) / (len(labels) - 1)
    expected = _unlike_pairs(totals) / (totals.total() - 1)
    return 1 - observed / expected if expected else None


def _unlike_pairs(counts: Counter[str]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())

"""Splitting work into batches of bounded size."""

from collections.abc import Iterator, Sequence


def packed_batches(sizes: Sequence[int], budget: int) -> Iterator[range]:
    """Runs of items whose sizes add up to at most `budget`; a larger item goes alone."""
    start = total = 0
    for index, size in enumerate(sizes):
        if total + size > budget and index > start:
            yield range(start, index)
            start, total = index, 0
        total += size
    if sizes:
        yield range(start, len(sizes))


def padded_batches(lengths: Sequence[int], budget: int, max_padding: int) -> Iterator[list[int]]:
    """Indices of items of like length: at most `budget` tokens, `max_padding` of them wasted."""
    batch: list[int] = []
    used = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = lengths[index] * (len(batch) + 1)
        if batch and (padded > budget or padded - used - lengths[index] > max_padding):
            yield batch
            batch, used = [], 0
        batch.append(index)
        used += lengths[index]
    if batch:
        yield batch

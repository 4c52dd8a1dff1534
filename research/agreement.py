"""How far two labellings of the same comments agree."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from research.corpora.consultations import read_label_lines
from research.packaging import markdown_table
from spacy_stance.errors import InputError
from spacy_stance.labels import STANCES
from spacy_stance.stats.agreement import cohens_kappa


def agreement_and_kappa(first: Sequence[Any], second: Sequence[Any]) -> tuple[float, float]:
    """The share of equal labels, and Cohen's kappa, which is undefined with a single label."""
    pairs = list(zip(first, second, strict=True))
    kappa = cohens_kappa(pairs)
    return sum(a == b for a, b in pairs) / len(pairs), float("nan") if kappa is None else kappa


def agreement_tables(folder: Path) -> str:
    """Compares the folder's labels.jsonl with its second-labels.jsonl, and counts their labels."""
    main, again = (read_label_lines(folder / f"{n}.jsonl") for n in ("labels", "second-labels"))
    if not again or not again.keys() <= main.keys():
        raise InputError(f"{folder}/second-labels.jsonl must label some comments of labels.jsonl.")
    first, second = [main[key] for key in again], list(again.values())
    if _cuts(first) != _cuts(second):
        raise InputError(f"The two files of {folder} cut their letters into different passages.")
    compared, counted = [], []
    for unit, read in (("Comments", _comment_labels), ("Passages", _passage_labels)):
        if pairs := list(zip(read(first), read(second), strict=True)):
            same, kappa = agreement_and_kappa(read(first), read(second))
            opposite = sum({a, b} == {"favor", "against"} for a, b in pairs)
            compared.append([unit, len(pairs), f"{same:.1%}", f"{kappa:.2f}", opposite])
        for which, items in (("all", main.values()), ("first", first), ("second", second)):
            labels = read(items)
            counted.append([f"{unit}, {which}", len(labels), *map(labels.count, STANCES)])
    header = ["", "Labelled twice", "Same label", "Cohen's kappa", "Opposite sides"]
    counts = markdown_table(["Labelling", "Labels", *STANCES], counted)
    return f"{markdown_table(header, compared)}\n\n{counts}"


def _comment_labels(items: Iterable[dict[str, Any]]) -> list[str]:
    return [item["label"] for item in items]


def _passage_labels(items: Iterable[dict[str, Any]]) -> list[str]:
    return [label for item in items for _, _, label in item.get("passages", ())]


def _cuts(items: Iterable[dict[str, Any]]) -> list[list[Any]]:
    return [[passage[:2] for passage in item.get("passages", ())] for item in items]

"""How much of the stance paper's gain from Wikipedia is a leak.

VAST's neutrals are made by giving a comment another's topic. The authors' code looks up the
comment's old topic, so a lead that doesn't fit the target gives the label away.
"""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.language import Language

from research.corpora.leaks import HeldOut, without_leaks
from research.corpora.records import Record, StanceRow, shuffled, to_docs, write_docs
from research.corpora.vast import read_vast_rows
from research.evaluation import only_pipe, scored_examples
from research.experiments.series import Series
from research.packaging import markdown_table
from spacy_stance.labels import NEUTRAL, SIDES, STANCES
from spacy_stance.pipeline.stance.knowledge import descriptions
from spacy_stance.pipeline.training.scorers import stance_rows
from spacy_stance.stats.bootstrap import bootstrap_rows
from spacy_stance.stats.metrics import confusion_matrix, macro_f1

# Each but the first names a field of `Asked`.
LOOKUPS = ("none", "target", "old_topic")
_LEAD_SENTENCES = 1


class Asked(NamedTuple):
    """A pair, and the topic that its comment had before any swap."""

    text: str
    target: str
    label: str
    old_topic: str


def with_swaps(sided: Sequence[StanceRow], rng: random.Random) -> list[Asked]:
    """A third are new neutrals, since hardly one of VAST's own has a lead for both its topics."""
    asked = [Asked(text, target, label, target) for text, target, label, _ in sided]
    taken = {(row.text, row.target) for row in sided}
    for row in rng.sample(sided, len(sided) // 2):
        if others := [one.target for one in sided if (row.text, one.target) not in taken]:
            asked.append(Asked(row.text, rng.choice(others), "neutral", row.target))
    return shuffled(asked)


def records(asked: Sequence[Asked], leads: dict[str, str], lookup: str) -> list[Record]:
    """With the lead that this way of looking up finds."""
    found = ["" if lookup == "none" else leads[getattr(one, lookup)] for one in asked]
    return [
        Record(one.text, {"stance": {one.target: {"label": one.label, "knowledge": lead}}})
        for one, lead in zip(asked, found, strict=True)
    ]


def compare_lookups(series: Series, data: Path) -> str:
    """Trains a model for each way, and scores it on the covered rows of both held-out splits."""
    held_out = read_vast_rows(data, "dev") + read_vast_rows(data, "test")
    seen = without_leaks(read_vast_rows(data, "train"), HeldOut(row.text for row in held_out))
    source = descriptions(None, data / "wikipedia/wiki-vast.csv", _LEAD_SENTENCES)
    leads, rng = source([row.target for row in seen + held_out]), random.Random(0)
    train, scored = (
        with_swaps([row for row in rows if row.target in leads and row.label in SIDES], rng)
        for rows in (seen, held_out)
    )
    gold = np.array([STANCES.index(one.label) for one in scored])
    texts, lines = np.array([one.text for one in scored]), []
    above: np.ndarray | None = None
    for lookup in LOOKUPS:
        corpus = series.output / f"lookup-{lookup}.spacy"
        write_docs(records(train, leads, lookup), corpus)
        paths = {"paths.train": str(corpus), "paths.dev": series.corpus_file("vast-dev")}
        model = series.train("stance", f"lookup-{lookup}", paths)
        labels = _labels(spacy.load(model), records(scored, leads, lookup))
        mistaken = ((labels == NEUTRAL) != (gold == NEUTRAL)).mean()
        gain = "" if above is None else _gain(gold, labels, above, texts)
        lines.append([lookup, f"{_f1(gold, labels):.1f}", gain, f"{mistaken:.1%}"])
        above = labels
    header = [f"Lookup; {len(train):,} pairs to learn from, {len(scored):,} scored", "Macro-F1"]
    header += ["Gain on the row above (95%)", "Neutral and a side confused"]
    return markdown_table(header, lines)


def _labels(nlp: Language, asked: Sequence[Record]) -> np.ndarray:
    """The pipe itself looks up by the target alone, so the network is given the gold's leads."""
    pipe: Any = only_pipe(nlp)
    pairs = [one.pair for doc in to_docs(asked, nlp) for one in pipe.labelled_pairs(doc)]
    with pipe.shim.running(pipe.precision) as network:
        return network.probabilities(pairs).argmax(dim=1).numpy()


def _f1(gold: np.ndarray, labels: np.ndarray) -> float:
    return 100 * macro_f1(confusion_matrix(gold, labels, len(STANCES)))


def _gain(gold: np.ndarray, ours: np.ndarray, theirs: np.ndarray, texts: np.ndarray) -> str:
    gain = bootstrap_rows(texts, lambda r: _f1(gold[r], ours[r]) - _f1(gold[r], theirs[r]))
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(*gain)


def told_the_neutrals(gold: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The labels of a model that has only to choose between the sides."""
    return np.where(gold == NEUTRAL, NEUTRAL, probabilities[:, :NEUTRAL].argmax(axis=1))


def most_to_gain(nlp: Language, corpus: str) -> str:
    """A model's scores, and what they would be if a leak gave every neutral away."""
    examples = scored_examples(nlp, corpus)
    for example, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples), strict=True):
        example.predicted = doc
    gold, probabilities, subsets = stance_rows(examples)
    parts = {name: subsets == name for name in ("zero_shot", "few_shot")} | {"all": slice(None)}
    ways = {
        "as it is": probabilities.argmax(axis=1),
        "told the neutrals": told_the_neutrals(gold, probabilities),
    }
    lines = (
        [way, *(f"{_f1(gold[rows], labels[rows]):.1f}" for rows in parts.values())]
        for way, labels in ways.items()
    )
    return markdown_table(["Macro-F1", *parts], lines)

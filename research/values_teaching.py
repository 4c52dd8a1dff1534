"""Distilling values models: their mean probabilities as soft labels for texts that have none."""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from research.budget import budget_of, shortened
from research.corpora import stance_sets as sets
from research.corpora.consultations import read_real_replies, read_written_replies
from research.corpora.leaks import HeldOut, prove_no_leak, without_leaks, words
from research.corpora.own_labels import OwnLabels
from research.corpora.records import Record, shuffled, to_docs, write_docs
from research.corpora.valueeval import read_valueeval
from spacy_stance.pipeline.loading import load_in

_COUNTS = {"ibm": 12000, "perspectrum": 4000, "written": 4000, "real": 1000}
_MOST_WORDS = 140
# Most users have only a text.
_CONCLUSION_SHARE = 0.25


def teach_values(
    teachers: Sequence[Path], data: Path, own: OwnLabels, output: Path, precision: str
) -> int:
    """Writes the labelled corpus, and returns its size."""
    scored = [one for split in ("validation", "test") for one in read_valueeval(data, split)]
    held_out, rng = HeldOut(one.text for one in scored), random.Random(0)
    # Other arguments on a test motion would make that motion familiar.
    unseen = {words(one.attributes["conclusion"]) for one in scored}
    labelled = {words(one.text) for one in read_valueeval(data, "training")}
    argued = {
        "ibm": sets.read_ibm(data, "train"),
        "perspectrum": sets.read_perspectrum(data, "train"),
    }
    sources = {
        kind: [
            Record(row.text, {"conclusion": row.target, "conclusion_stance": row.label})
            if rng.random() < _CONCLUSION_SHARE
            else Record(row.text, {})
            for row in rows
            if words(row.target) not in unseen and words(row.text) not in labelled
        ]
        for kind, rows in argued.items()
    }
    for kind, replies in (
        ("written", read_written_replies(own.consultations, "train")),
        ("real", read_real_replies(data, own.consultations, "train")),
    ):
        sources[kind] = [Record(r.text, {}) for r in replies if len(words(r.text)) <= _MOST_WORDS]
    records = [
        record
        for kind, count in _COUNTS.items()
        for record in shuffled(without_leaks(sources[kind], held_out))[
            : shortened(count, min(map(budget_of, teachers)))
        ]
    ]
    label_together(records, teachers, precision)
    write_docs(shuffled(records), output)
    prove_no_leak(output, held_out)
    return len(records)


def label_together(records: list[Record], teachers: Sequence[Path], precision: str) -> None:
    """Gives each record the teachers' mean probability of each value."""
    answers = []
    for teacher in teachers:
        nlp = load_in(teacher, precision)
        answers.append([doc.cats for doc in nlp.pipe(to_docs(records, nlp), batch_size=512)])
    for record, *own in zip(records, *answers, strict=True):
        record.cats = {label: fmean(cats[label] for cats in own) for label in own[0]}

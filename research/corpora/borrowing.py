"""Texts with targets borrowed from the labelled texts most like them, for a teacher to answer."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from research.corpora.consultations import read_rewordings
from research.corpora.leaks import prove_no_leak, without_leaks, words
from research.corpora.mixture import Mixture, Sources, held_out_texts, read_sources
from research.corpora.own_labels import OwnLabels
from research.corpora.questions import asking, sentences_of, unlabelled_replies
from research.corpora.records import Record, StanceRow, shuffled, write_docs
from research.corpora.reply_forms import ways_to_ask
from research.corpora.target_forms import topic_form
from spacy_stance.limits import MAX_TARGET_CHARACTERS
from spacy_stance.stats.word_vectors import word_vectors

_NEIGHBOURS, _ROWS_AT_ONCE = 8, 1000
# IBM-ArgQ has so many arguments on a motion that they would be each other's only neighbours.
_LENDING_ARGUMENTS = 400
_TOPIC_WORDS, _REWORDED_SHARE = 3, 0.2
_SENTENCE_WORDS = range(7, 46)
# A student reads a longer text in passages, and so learns from passages.
_WHOLE_WORDS, _PASSAGE_WORDS, _PASSAGES = 200, 40, 3


def write_borrowed(data: Path, own: OwnLabels, mixture: Mixture, path: Path) -> dict[str, int]:
    """Draws the mixture's texts, each with `max_targets` targets. Returns each kind's pairs."""
    held_out, rng = held_out_texts(data, own, mixture), random.Random(mixture.seed)
    sources = read_sources(data, own, mixture, held_out)
    known = _known_targets(sources)
    lenders = _lenders(sources, rng)
    kinds = {
        kind: _with_borrowed(texts, lenders, known, mixture.max_targets, rng)
        for kind, texts in _borrowers(sources, mixture).items()
    }
    kinds["real"] = shuffled(list(_on_proposals(data, own, mixture.wordings, rng)))[: mixture.real]
    drawn = {kind: without_leaks(records, held_out) for kind, records in kinds.items()}
    write_docs(shuffled([record for records in drawn.values() for record in records]), path)
    prove_no_leak(path, held_out)
    return {
        kind: sum(len(record.attributes["stance_targets"]) for record in records)
        for kind, records in drawn.items()
    }


def _labelled_rows(sources: Sources) -> dict[str, list[StanceRow]]:
    return {
        "vast": [row._replace(target=typed or row.target) for row, typed in sources.vast],
        "arc": list(sources.arc),
        "ibm": list(sources.ibm),
        "perspectrum": list(sources.perspectrum),
        "written": list(sources.written),
        "pstance": [*sources.pstance, *sources.tweets],
        "replies": [
            StanceRow(reply.text, target, reply.label)
            for reply in sources.replies
            if reply.names_subject
            for target in (*reply.wordings.names, *reply.wordings.reversed)
        ],
    }


def _known_targets(sources: Sources) -> dict[str, set[str]]:
    """A target with a label is better learned from that."""
    known = defaultdict(set)
    for rows in _labelled_rows(sources).values():
        for row in rows:
            known[row.text].add(row.target)
    return known


def _lenders(sources: Sources, rng: random.Random) -> dict[str, list[str]]:
    """Labelled texts, with the targets on which they take a side."""
    rows = _labelled_rows(sources)
    rows["ibm"] = rng.sample(rows["ibm"], min(_LENDING_ARGUMENTS, len(rows["ibm"])))
    rows["pstance"] = list(sources.tweets)
    lenders = defaultdict(list)
    for row in (row for own in rows.values() for row in own):
        if row.label != "neutral" and len(row.target) <= MAX_TARGET_CHARACTERS:
            lenders[row.text].append(row.target)
    return lenders


def _borrowers(sources: Sources, mixture: Mixture) -> dict[str, list[str]]:
    texts = {kind: [row.text for row in rows] for kind, rows in _labelled_rows(sources).items()}
    texts["passages"] = [
        sentence
        for comment in dict.fromkeys(texts["vast"] + texts["arc"])
        for sentence in sentences_of(comment)
        if len(words(sentence)) in _SENTENCE_WORDS
    ]
    whole = {
        kind: [text for text in dict.fromkeys(own) if len(words(text)) <= _WHOLE_WORDS]
        for kind, own in texts.items()
    }
    return {kind: shuffled(own)[: getattr(mixture, kind)] for kind, own in whole.items()}


def _with_borrowed(
    texts: Sequence[str],
    lenders: Mapping[str, list[str]],
    known: Mapping[str, set[str]],
    count: int,
    rng: random.Random,
) -> list[Record]:
    records = []
    for text, alike in zip(texts, _most_alike(texts, list(lenders)), strict=True):
        offered = dict.fromkeys(target for other in alike for target in lenders[other])
        new = [target for target in offered if target not in known.get(text, ())][: 3 * count]
        if targets := [_reworded(one, rng) for one in rng.sample(new, min(count, len(new)))]:
            records.append(asking(text, targets))
    return records


def _most_alike(texts: Sequence[str], others: Sequence[str]) -> Iterator[list[str]]:
    vectors: Any = word_vectors([*others, *texts])
    columns = vectors[: len(others)].T.tocsr()
    for start in range(len(others), vectors.shape[0], _ROWS_AT_ONCE):
        for distances in -(vectors[start : start + _ROWS_AT_ONCE] @ columns).toarray():
            nearest = np.argpartition(distances, min(_NEIGHBOURS, len(others) - 1))[:_NEIGHBOURS]
            yield [others[index] for index in sorted(nearest, key=distances.__getitem__)]


def _reworded(target: str, rng: random.Random) -> str:
    if len(words(target)) > _TOPIC_WORDS or rng.random() >= _REWORDED_SHARE:
        return target
    return topic_form(rng, target, "favor", reverse=rng.random() < 0.5)[0]


def _on_proposals(data: Path, own: OwnLabels, count: int, rng: random.Random) -> Iterator[Record]:
    """Real comments, each with several wordings of its own proposal."""
    rewordings, seen = read_rewordings(own.consultations), set()
    for name, text, wordings in unlabelled_replies(data, own.consultations):
        ways = ways_to_ask(wordings.joined(rewordings.get(name)))
        for part in _parts(text, rng):
            if (key := words(part)[:_PASSAGE_WORDS]) and key not in seen:
                seen.add(key)
                yield asking(part, rng.sample(ways, min(count, len(ways))))


def _parts(text: str, rng: random.Random) -> list[str]:
    if len(words(text)) <= _WHOLE_WORDS:
        return [text]
    passages = [""]
    for sentence in sentences_of(text):
        if len(words(passages[-1])) >= _PASSAGE_WORDS:
            passages.append("")
        passages[-1] = f"{passages[-1]} {sentence}".lstrip()
    usable = [passage for passage in passages if len(words(passage)) <= _WHOLE_WORDS]
    return rng.sample(usable, min(_PASSAGES, len(usable)))

"""Short real texts with targets and no labels, for a teacher to answer."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import srsly

from research.corpora.comment_files import read_real_comments
from research.corpora.consultations import Wordings, read_wordings
from research.corpora.leaks import prove_no_leak, stems, without_leaks, words
from research.corpora.mixture import Mixture, held_out_texts, read_sources
from research.corpora.own_labels import OwnLabels
from research.corpora.records import Record, StanceRow, shuffled, write_docs
from spacy_stance.labels import framed
from spacy_stance.limits import MAX_TARGET_CHARACTERS

_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+(?=[A-Z])")
# A teacher pays for every word once for each target.
_WORDS = range(4, 46)
_WORDINGS, _TOUCHED_TARGETS = 2, 2


def write_questions(data: Path, own: OwnLabels, mixture: Mixture, path: Path) -> dict[str, int]:
    """Draws the mixture's `real`, `pstance` and `vast` texts. Returns the pairs of each kind."""
    held_out, rng = held_out_texts(data, own, mixture), random.Random(mixture.seed)
    sources = read_sources(data, own, mixture, held_out)
    # Labelled targets are better learned from their labels.
    labelled = {row.text for row in sources.tweets}
    tweets = list(dict.fromkeys(row.text for row in sources.pstance if row.text not in labelled))
    kinds = {
        "real": (_on_proposals(data, own.consultations, rng), mixture.real),
        "pstance": (_tweets(shuffled(tweets), sources.tweets, rng), mixture.pstance),
        "vast": (shuffled(list(_sentences([row for row, _ in sources.vast]))), mixture.vast),
    }
    drawn = {kind: without_leaks(list(own), held_out)[:n] for kind, (own, n) in kinds.items()}
    write_docs(shuffled([record for records in drawn.values() for record in records]), path)
    prove_no_leak(path, held_out)
    return {
        kind: sum(len(record.attributes["stance_targets"]) for record in records)
        for kind, records in drawn.items()
    }


def _asking(text: str, targets: Sequence[str]) -> Record:
    return Record(text, {"stance_targets": list(dict.fromkeys(targets))})


def _on_proposals(data: Path, folder: Path, rng: random.Random) -> Iterator[Record]:
    """Short comments and the openings of long ones, taking the training proposals in turn."""
    proposals: Any = srsly.read_yaml(folder / "proposals.yml")
    turns: Counter[str] = Counter()
    asked: dict[tuple[str, ...], tuple[int, Record]] = {}
    for name, text, project in shuffled(read_real_comments(data)):
        text = _opening(text)
        is_new = len(words(text)) in _WORDS and words(text) not in asked
        if is_new and not proposals[name].get("dev"):
            turns[name] += 1
            targets = _wordings_of(read_wordings(proposals[name], project), rng)
            asked[words(text)] = turns[name], _asking(text, targets)
    return (record for _, record in sorted(asked.values(), key=lambda one: one[0]))


def _opening(text: str) -> str:
    first, *others = _SENTENCE_END.split(text)
    for sentence in others:
        if len(words(f"{first} {sentence}")) >= _WORDS.stop:
            break
        first += f" {sentence}"
    return first


def _wordings_of(wordings: Wordings, rng: random.Random) -> list[str]:
    forms = [*map(framed, wordings.proposal), wordings.names[0], wordings.question]
    usable = [form for form in (*forms, *wordings.reversed) if len(form) <= MAX_TARGET_CHARACTERS]
    return rng.sample(usable, min(_WORDINGS, len(usable))) or wordings.names[-1:]


def _tweets(
    tweets: Sequence[str], labelled: Sequence[StanceRow], rng: random.Random
) -> Iterator[Record]:
    """Other tweets' targets: some that share a word with this one, and one at random."""
    pool = list(dict.fromkeys(row.target for row in labelled))
    by_stem = defaultdict(list)
    for target in pool:
        for stem in stems(target):
            by_stem[stem].append(target)
    for tweet in tweets:
        shared = sorted(stems(tweet) & by_stem.keys())
        if len(shared) >= _TOUCHED_TARGETS:
            touched = [rng.choice(by_stem[stem]) for stem in rng.sample(shared, _TOUCHED_TARGETS)]
            yield _asking(tweet, [*touched, rng.choice(pool)])


def _sentences(rows: Sequence[StanceRow]) -> Iterator[Record]:
    """Each sentence of a comment, with those of the comment's targets that it touches."""
    targets = defaultdict(list)
    for row in rows:
        targets[row.text].append(row.target)
    for text, own in targets.items():
        for sentence in _SENTENCE_END.split(text):
            touched = list(dict.fromkeys(t for t in own if stems(t) & stems(sentence)))
            if len(touched) >= _TOUCHED_TARGETS and len(words(sentence)) in _WORDS:
                yield _asking(sentence, touched[: _TOUCHED_TARGETS + 1])

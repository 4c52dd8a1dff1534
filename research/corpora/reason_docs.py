"""The corpora of the reasons model."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from research.corpora import reason_sets as sets
from research.corpora.leaks import HeldOut, prove_no_leak
from research.corpora.reason_sets import Debate, Sentence, Text
from research.corpora.records import Record, shuffled, write_docs

# A training doc joins sentences of one debate, which then share the encoding of its reasons.
_SENTENCES_PER_DOC = 20
_PASSES = 2
# Found reasons are commenters' sentences, so some reasons are worded by one.
_QUOTED_SHARE = 0.3
_QUOTED_WORDS = range(6, 26)


def convert_reasons(data: Path, assets: Path, corpus: Path) -> None:
    """Without the files of real comments, only ArgKP and the written sentences are used."""
    train = sets.read_argkp(data, "train") + sets.read_written(assets)
    held_out: list[Debate] = []
    has_real = (data / "comments").exists()
    if has_real:
        train += sets.read_real(data, assets, "train") + sets.read_motions(data, assets)
    for split in ("dev", "test"):
        files = {"argkp": sets.read_argkp(data, split)}
        if has_real:
            files["reasons"] = sets.read_real(data, assets, split)
        for name, debates in files.items():
            records = [scored_record(debate, text) for debate in debates for text in debate.texts]
            write_docs(shuffled(records), corpus / f"{name}-{split}.spacy")
            held_out += debates
    unseen, rng = HeldOut(t.text for debate in held_out for t in debate.texts), random.Random(0)
    clean = [d._replace(texts=[t for t in d.texts if not unseen.found_in(t.text)]) for d in train]
    bundles = [one for _ in range(_PASSES) for debate in clean for one in _bundles(debate, rng)]
    write_docs(shuffled(bundles), corpus / "reasons-train.spacy")
    prove_no_leak(corpus / "reasons-train.spacy", unseen)


def scored_record(debate: Debate, text: Text) -> Record:
    """A whole text against its side's reasons, or against all if its side is unknown."""
    listed = {
        i: w[0] for i, w in enumerate(debate.wordings) if text.side in (None, debate.sides[i])
    }
    gold = {
        reason: max(marks)
        for index, reason in listed.items()
        if (marks := [one.marks[index] for one in text.sentences if index in one.marks])
    }
    passages = [
        {"start": one.start, "end": one.end, "kinds": one.kinds}
        for one in text.sentences
        if one.kinds is not None
    ]
    attributes = {
        "stance_proposal": debate.topics[0],
        "reason_list": list(listed.values()),
        "reason_scores": gold,
        "reason_passages": passages,
    }
    return Record(text.text, attributes)


def _bundles(debate: Debate, rng: random.Random) -> Iterator[Record]:
    sentences = [(t.text[s.start : s.end].strip(), s) for t in debate.texts for s in t.sentences]
    rng.shuffle(sentences)
    quotable: dict[int, list[str]] = {}
    for words, sentence in sentences:
        given = [index for index, mark in sentence.marks.items() if mark]
        stands_alone = sentence.kinds is None or "stands_alone" in sentence.kinds
        if len(given) == 1 and stands_alone and len(words.split()) in _QUOTED_WORDS:
            quotable.setdefault(given[0], []).append(words)
    for first in range(0, len(sentences), _SENTENCES_PER_DOC):
        own = sentences[first : first + _SENTENCES_PER_DOC]
        inside = {words for words, _ in own}
        reasons = []
        for index, wordings in enumerate(debate.wordings):
            quoted = [words for words in quotable.get(index, ()) if words not in inside]
            is_quoted = quoted and rng.random() < _QUOTED_SHARE
            reasons.append(rng.choice(quoted if is_quoted else [wordings[0], *wordings]))
        yield _joined(own, reasons, rng.choice(debate.topics))


def _joined(sentences: Sequence[tuple[str, Sentence]], reasons: list[str], topic: str) -> Record:
    text = ""
    passages: list[dict[str, Any]] = []
    for words, sentence in sentences:
        marks = {reasons[index]: mark for index, mark in sentence.marks.items()}
        span = {"start": len(text), "end": len(text) + len(words)}
        passages.append({**span, "reasons": marks, "kinds": sentence.kinds})
        text += words + "\n\n"
    return Record(text, {"stance_proposal": topic, "reason_passages": passages})

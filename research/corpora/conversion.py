"""From the downloaded files to the `.spacy` files of `corpus/`."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from research.corpora import stance_sets as sets
from research.corpora.consultation_tests import READERS
from research.corpora.consultations import read_real_replies, read_written_replies
from research.corpora.leaks import HeldOut, words
from research.corpora.mixture import Mixer, Recipe, Sources
from research.corpora.records import Record, StanceRow, by_text, read_texts, write_docs
from research.corpora.reply_forms import dev_record
from research.corpora.valueeval import premise_alone, read_valueeval
from research.corpora.vast import read_vast
from spacy_stance.errors import InputError

_SEED = 0
_SEMEVAL_DEV_ROWS = 400
_ARGUMENT_DEV_ROWS = 100
# The share of ValueEval's validation arguments that is kept out of training, for thresholds.
_VALUES_DEV_SHARE = 0.4


def _vast(data: Path, split: str) -> list[StanceRow]:
    return [row for row, _ in read_vast(data, split)]


def _shuffled(items: list[Any]) -> list[Any]:
    """So that the first n of a dev set are a fair sample."""
    return random.Random(_SEED).sample(items, len(items))


def held_out_texts(data: Path, written: Path, consultations: Sequence[str] = ()) -> HeldOut:
    """Every text that some stance or values figure is measured on."""
    rows = [
        *(row for split in ("dev", "test") for row in _vast(data, split)),
        *(row for split in ("dev", "test") for row in sets.read_ibm(data, split)),
        *(row for split in ("dev", "test") for row in sets.read_perspectrum(data, split)),
        *(row for split in ("train", "test") for row in sets.read_semeval(data, split)),
        *sets.read_written(written, "dev"),
    ]
    arguments = read_valueeval(data, "validation") + read_valueeval(data, "test")
    return HeldOut([*(one.text for one in (*rows, *arguments)), *consultations])


def _held_out_consultations(data: Path, ours: Path) -> list[str]:
    dev = read_real_replies(data, ours, "dev") + read_written_replies(ours, "dev")
    test = [row for read in READERS.values() for row in read(data)]
    return [one.text for one in (*dev, *test, *sets.read_pstance(data, "dev")) if one.text]


def _without_leaks(rows: list[Any], held_out: HeldOut) -> list[Any]:
    """Even VAST's own training split shares passages with its dev and test comments."""
    leaked = {text for text in {row.text for row in rows} if held_out.found_in(text)}
    return [row for row in rows if row.text not in leaked]


def prove_no_leak(corpus_file: Path, held_out: HeldOut) -> None:
    """Checks the file as written, whatever the steps before it did."""
    if leaked := [text for text in set(read_texts(corpus_file)) if held_out.found_in(text)]:
        corpus_file.unlink()
        raise InputError(
            f"{len(leaked)} texts of {corpus_file} hold dev or test text, such as "
            f"{leaked[0][:80]!r}. The file was removed."
        )


def convert_stance_evaluation(data: Path, written: Path, corpus: Path) -> None:
    semeval_dev = _shuffled(sets.read_semeval(data, "train"))[:_SEMEVAL_DEV_ROWS]
    short_dev = [
        *_shuffled(sets.read_ibm(data, "dev"))[:_ARGUMENT_DEV_ROWS],
        *_shuffled(sets.read_perspectrum(data, "dev"))[:_ARGUMENT_DEV_ROWS],
        *sets.read_written(written, "dev"),
    ]
    files = {
        "vast-dev": _vast(data, "dev"),
        "vast-test": _vast(data, "test"),
        "semeval-dev": semeval_dev,
        "semeval-test": sets.read_semeval(data, "test"),
        "short-dev": short_dev,
    }
    for name, rows in files.items():
        write_docs(_shuffled(by_text(rows)), corpus / f"{name}.spacy")


def convert_consultation_dev(data: Path, ours: Path, corpus: Path) -> None:
    """The held-out proposals. Each comment is asked about in one wording, taken in turn."""
    real = read_real_replies(data, ours, "dev")
    files = {
        "comments-dev": [reply for reply in real if not reply.passages],
        "letters-dev": [reply for reply in real if reply.passages],
        "replies-dev": read_written_replies(ours, "dev"),
    }
    for name, replies in files.items():
        records = [dev_record(reply, turn) for turn, reply in enumerate(_shuffled(replies))]
        write_docs(records, corpus / f"{name}.spacy")


def convert_mixture(data: Path, written: Path, recipe: Recipe, path: Path) -> dict[str, Any]:
    """Returns the number of texts and of pairs per label for each kind."""
    ours = written.with_name("consultations")
    held_out = held_out_texts(
        data, written, _held_out_consultations(data, ours) if recipe.real else ()
    )
    clean = partial(_without_leaks, held_out=held_out)
    vast = read_vast(data, "train")
    clean_comments = {row.text for row in clean([row for row, _ in vast])}
    # A lead on one of VAST's dev or test topics would make that topic seen.
    unseen = {_topic_key(row.target) for split in ("dev", "test") for row in _vast(data, split)}
    sources = Sources(
        vast=[item for item in vast if item.row.text in clean_comments],
        arc=clean(sets.read_arc(data)),
        ibm=clean(sets.read_ibm(data, "train")),
        perspectrum=clean(sets.read_perspectrum(data, "train")),
        wikipedia=clean(
            [r for r in sets.read_wikipedia(data) if _topic_key(r.target) not in unseen]
        ),
        written=clean(sets.read_written(written, "train", recipe.written_files)),
    )
    if recipe.real:
        sources = sources._replace(
            real=clean(read_real_replies(data, ours, "train")),
            pstance=clean(sets.read_pstance(data, "train")),
            tweets=clean(sets.read_tweet_targets(data, written.with_name("tweet-targets.jsonl"))),
        )
    sources = sources._replace(replies=clean(read_written_replies(ours, "train")))
    kinds = Mixer(sources, recipe).build()
    write_docs(_shuffled([record for records in kinds.values() for record in records]), path)
    prove_no_leak(path, held_out)
    return {
        kind: {"texts": len(records), **_label_counts(records)}
        for kind, records in kinds.items()
        if records
    }


def _topic_key(topic: str) -> tuple[str, ...]:
    return tuple(word.removesuffix("s") for word in words(topic))


def _label_counts(records: Iterable[Record]) -> Counter[str]:
    return Counter(g["label"] for record in records for g in record.attributes["stance"].values())


def convert_values(data: Path, corpus: Path) -> None:
    """Most of the validation split joins the training data; its other conclusions are dev."""
    training, validation, test = (
        read_valueeval(data, split) for split in ("training", "validation", "test")
    )
    dev: list[Record] = []
    for conclusion in _shuffled(sorted({one.attributes["conclusion"] for one in validation})):
        if len(dev) < _VALUES_DEV_SHARE * len(validation):
            dev += [one for one in validation if one.attributes["conclusion"] == conclusion]
    held_out = HeldOut(record.text for record in dev + test)
    train = [record for record in training + validation if not held_out.found_in(record.text)]
    files = {
        "values-train": train,
        "values-dev": _shuffled(dev),
        "values-test": test,
        "premises-test": premise_alone(test),
    }
    for name, records in files.items():
        write_docs(records, corpus / f"{name}.spacy")
    prove_no_leak(corpus / "values-train.spacy", held_out)


def convert_for_papers(data: Path, corpus: Path) -> None:
    """The papers' own splits: one doc per VAST row, and ValueEval's training split cut 80/20."""
    vast_held_out = HeldOut(row.text for split in ("dev", "test") for row in _vast(data, split))
    rows = _without_leaks(_vast(data, "train"), vast_held_out)
    pairs = [record for row in rows for record in by_text([row])]
    # The read-once layout needs a comment's targets in one doc.
    comments = by_text({(row.text, row.target): row for row in rows}.values())
    for name, records in (("train", pairs), ("comments", comments)):
        write_docs(_shuffled(records), corpus / f"paper-stance-{name}.spacy")
        prove_no_leak(corpus / f"paper-stance-{name}.spacy", vast_held_out)

    validation = read_valueeval(data, "validation")
    held_out = HeldOut(record.text for record in validation + read_valueeval(data, "test"))
    training = _shuffled(
        [r for r in read_valueeval(data, "training") if not held_out.found_in(r.text)]
    )
    dev = training[: len(training) // 5]
    in_dev = HeldOut(record.text for record in dev)
    train = [record for record in training if not in_dev.found_in(record.text)]
    for name, records in (("train", train), ("dev", dev), ("validation", _shuffled(validation))):
        write_docs(records, corpus / f"paper-values-{name}.spacy")
    prove_no_leak(corpus / "paper-values-train.spacy", held_out)

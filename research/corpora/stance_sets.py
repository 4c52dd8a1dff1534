"""The other stance data sets, as rows."""

import json
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

import srsly

from research.corpora.records import UPPER_CASE_LABELS, StanceRow, read_rows, text_key
from spacy_stance.labels import STANCES

# ARC's fourth label, "discuss", is too noisy to learn from.
_ARC_LABELS = {"agree": "favor", "disagree": "against", "unrelated": "neutral"}
_PERSPECTRUM_LABELS = {"SUPPORT": "favor", "UNDERMINE": "against"}
_SPLIT_NAMES = {"train": "train", "dev": "val", "test": "test"}
_WRITTEN_DEV_EVERY = 8


def read_arc(data: Path) -> list[StanceRow]:
    """Both of ARC's splits. They hold VAST's dev and test comments: filter before training."""
    bodies = {r["Body ID"]: r["articleBody"] for r in read_rows(data / "arc/arc_bodies.csv")}
    return [
        StanceRow(bodies[row["Body ID"]], row["Headline"], _ARC_LABELS[row["Stance"]])
        for split in ("train", "test")
        for row in read_rows(data / f"arc/arc_stances_{split}.csv")
        if row["Stance"] in _ARC_LABELS
    ]


def read_ibm(data: Path, split: str) -> list[StanceRow]:
    """IBM-ArgQ's arguments, each with its motion as the target."""
    return [
        StanceRow(row["Tweet"], row["Target 1"], UPPER_CASE_LABELS[row["Stance 1"]], "ibm")
        for row in read_rows(data / f"ibm-argq30k/raw_{_SPLIT_NAMES[split]}_all_onecol.csv")
    ]


def read_perspectrum(data: Path, split: str) -> list[StanceRow]:
    """Perspectrum's arguments, each with its claim as the target."""
    splits, pool, claims = (
        json.loads((data / f"perspectrum/{name}_v1.0.json").read_bytes())
        for name in ("dataset_split", "perspective_pool", "perspectrum_with_answers")
    )
    texts = {perspective["pId"]: perspective["text"] for perspective in pool}
    return [
        StanceRow(
            texts[i], claim["text"], _PERSPECTRUM_LABELS[same["stance_label_3"]], "perspectrum"
        )
        for claim in claims
        if splits[str(claim["cId"])] == split
        for same in claim["perspectives"]
        for i in same["pids"]
    ]


def read_semeval(data: Path, split: str) -> list[StanceRow]:
    """Not trained on. Its "train" split is dev data, which steers the mixture and calibration."""
    return [
        StanceRow(row["Tweet"], row["Target"], UPPER_CASE_LABELS[row["Stance"]], "semeval")
        for row in read_rows(data / f"semeval2016/{split}.csv", "latin-1")
    ]


def read_pstance(data: Path, split: str) -> list[StanceRow]:
    """Tweets on two politicians. P-Stance's third is left out, being a target of SemEval."""
    return [
        StanceRow(row["Tweet"], row["Target"], UPPER_CASE_LABELS[row["Stance"]], "pstance")
        for name in ("bernie", "biden")
        for row in read_rows(data / f"pstance/raw_{_SPLIT_NAMES[split]}_{name}.csv")
    ]


def read_tweet_targets(data: Path, labels: Path) -> list[StanceRow]:
    """P-Stance's training tweets that we labelled toward further targets, with their own label."""
    listed = {item["key"]: item for item in srsly.read_jsonl(labels)}
    rows = []
    for row in read_pstance(data, "train"):
        if item := listed.get(text_key(row.text)):
            rows += [row, *(StanceRow(row.text, t, s) for s in STANCES for t in item.get(s, []))]
    return rows


def read_behaviour(path: Path) -> list[StanceRow]:
    """A CSV of cases, with the columns kind, text, target and stance."""
    return [StanceRow(r["text"], r["target"], r["stance"], r["kind"]) for r in read_rows(path)]


def read_wikipedia(data: Path) -> list[StanceRow]:
    """The sentences of each topic's lead: on topic, and neutral."""
    return [
        StanceRow(sentence, row["topic"], "neutral")
        for row in read_rows(data / "wikipedia/wiki-vast.csv")
        for sentence in re.split(r"(?<=[a-z]{2}\.)\s*(?=[A-Z])|\n", row["explanation"])
        if 6 <= len(sentence.split()) <= 40
    ]


def read_written(folder: Path, split: str, files: Sequence[str] = ("*",)) -> list[StanceRow]:
    """The project's model-labelled examples. A text's checksum decides whether it is dev."""
    items = [
        json.loads(line)
        for path in sorted(path for name in files for path in folder.glob(f"{name}.jsonl"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    return [
        StanceRow(item["text"], target, label, f"written {item['kind']}")
        for item in items
        if (zlib.crc32(item["text"].encode()) % _WRITTEN_DEV_EVERY == 0) == (split == "dev")
        for label in STANCES
        for target in item.get(label, [])
    ]

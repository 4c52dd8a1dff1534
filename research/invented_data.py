"""Invented rows in the layout of every data set, for the smoke workflow and the tests."""

import csv
import json
import random
import zipfile
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from research.corpora.records import UPPER_CASE_LABELS, StanceRow
from spacy_stance.labels import SIDES, STANCES

_TOPICS = ("ferries", "street markets", "night trains", "allotments", "tolls", "public baths")
_OPINIONS = {
    "favor": ("I warmly welcome {}", "We need more {}"),
    "against": ("I firmly reject {}", "Nobody wants these {}"),
    "neutral": ("The report counts the {}", "A meeting covers {}"),
}
# An untrained model sees little more than the mean of a text's tokens. A word repeated for each
# label moves that mean far enough for a tiny model to learn the labels from any start.
_REFRAINS = {"favor": "yes", "against": "no", "neutral": "so"}
_REPEATS = 5
VALUE_REASONS = {
    "Security: personal": "to keep my family safe",
    "Tradition": "to honour our old customs",
    "Universalism: nature": "to spare the rivers and woods",
}
_UPPER = {label: spelling for spelling, label in UPPER_CASE_LABELS.items()}
_ROWS = 48


class Inventor:
    """Makes up rows, the same ones in every run."""

    def __init__(self) -> None:
        self.rng, self.numbers = random.Random(0), count(100)

    def rows(
        self, labels: Sequence[str] = STANCES, target: str = "{}", repeats: int = _REPEATS
    ) -> list[StanceRow]:
        """Each text opens with a number of its own, so that no two splits share one."""
        rows = []
        for index in range(_ROWS):
            label, topic = labels[index % len(labels)], self.rng.choice(_TOPICS)
            opinion = self.rng.choice(_OPINIONS[label]).format(topic)
            opinion += f" {_REFRAINS[label]}" * repeats
            rows.append(
                StanceRow(f"Note {next(self.numbers)}: {opinion}.", target.format(topic), label)
            )
        return rows

    def arguments(self) -> list[tuple[StanceRow, list[str]]]:
        """Each argument with its values."""
        arguments = []
        for row in self.rows(SIDES, "We should adopt {}", repeats=0):
            values = self.rng.sample(list(VALUE_REASONS), self.rng.choice((1, 2)))
            reasons = " and ".join(_with_refrain(VALUE_REASONS[value]) for value in values)
            arguments.append((row._replace(text=f"{row.text[:-1]} {reasons}."), values))
        return arguments


def _with_refrain(reason: str) -> str:
    return reason + f" {reason.split()[-1]}" * _REPEATS


def invented_texts() -> list[str]:
    """Texts to build a tiny model's tokenizer from."""
    inventor = Inventor()
    return [row.text for row in inventor.rows()] + [row.text for row, _ in inventor.arguments()]


def _table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], **dialect: Any
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])


def write_invented_data(data: Path) -> None:
    """Fills a folder that is laid out like assets/data."""
    inventor = Inventor()
    for write in (_vast_and_arc, _short_texts, _perspectrum, _valueeval, _argkp):
        write(data, inventor)


def _vast_and_arc(data: Path, inventor: Inventor) -> None:
    train, table = inventor.rows(), data / "vast/vast_train.csv"
    numbered = {"against": 0, "favor": 1, "neutral": 2}
    _table(
        table,
        ["post", "topic_str", "new_topic", "label", "type_idx", "seen?"],
        (
            (text, target, "an old topic" if label == "neutral" else target.title())
            + (numbered[label], 4 if label == "neutral" else 1, 1)
            for text, target, label, _ in train
        ),
    )
    with zipfile.ZipFile(table.with_suffix(".zip"), "w") as archive:
        archive.write(table, table.name)
    table.unlink()
    # Like the real one, this ARC holds VAST's dev and test comments too.
    comments = train + inventor.rows()
    for split in ("val", "test"):
        rows = inventor.rows()
        comments += rows
        _table(
            data / f"vast/raw_{split}_all_onecol.csv",
            ["Tweet", "Target 1", "Stance 1", "seen?"],
            ((row.text, row.target, _UPPER[row.label], i % 2) for i, row in enumerate(rows)),
        )
    spelled = {"favor": "agree", "against": "disagree", "neutral": "unrelated"}
    claims = [(f"We should keep {r.target}", i, spelled[r.label]) for i, r in enumerate(comments)]
    bodies = enumerate(row.text for row in comments)
    _table(data / "arc/arc_bodies.csv", ["Body ID", "articleBody"], bodies)
    for split, own in (("train", claims[::2]), ("test", claims[1::2])):
        _table(data / f"arc/arc_stances_{split}.csv", ["Headline", "Body ID", "Stance"], own)


def _short_texts(data: Path, inventor: Inventor) -> None:
    for split in ("train", "val", "test"):
        _table(
            data / f"ibm-argq30k/raw_{split}_all_onecol.csv",
            ["Tweet", "Target 1", "Stance 1"],
            (
                (r.text, r.target, _UPPER[r.label])
                for r in inventor.rows(SIDES, "We should adopt {}")
            ),
        )
    for split in ("train", "test"):
        tweets = ((row.text, row.target, _UPPER[row.label]) for row in inventor.rows())
        path = data / f"semeval2016/{split}.csv"
        _table(path, ["Tweet", "Target", "Stance"], tweets, lineterminator="\r")
    leads = ((f"town {row.target}", row.text) for row in inventor.rows(["neutral"]))
    _table(data / "wikipedia/wiki-vast.csv", ["topic", "explanation"], leads)


def _perspectrum(data: Path, inventor: Inventor) -> None:
    rows = list(enumerate(inventor.rows(SIDES, "Towns should have {}")))
    spelled = {"favor": "SUPPORT", "against": "UNDERMINE"}
    files = {
        "dataset_split": {i: ("train", "dev", "test")[i % 3] for i, _ in rows},
        "perspective_pool": [{"pId": i, "text": row.text} for i, row in rows],
        "perspectrum_with_answers": [
            {
                "cId": i,
                "text": row.target,
                "perspectives": [{"pids": [i], "stance_label_3": spelled[row.label]}],
            }
            for i, row in rows
        ],
    }
    (data / "perspectrum").mkdir(exist_ok=True)
    for name, content in files.items():
        (data / f"perspectrum/{name}_v1.0.json").write_text(json.dumps(content), encoding="utf-8")


def _valueeval(data: Path, inventor: Inventor) -> None:
    spelled = {"favor": "in favor of", "against": "against"}
    for split in ("training", "validation", "test"):
        arguments = {f"A{next(inventor.numbers)}": one for one in inventor.arguments()}
        _table(
            data / f"valueeval23/arguments-{split}.tsv",
            ["Argument ID", "Conclusion", "Stance", "Premise"],
            ((key, r.target, spelled[r.label], r.text) for key, (r, _) in arguments.items()),
            delimiter="\t",
        )
        flags = [
            [key, *(int(v in own) for v in VALUE_REASONS)] for key, (_, own) in arguments.items()
        ]
        for prefix, names in (("", VALUE_REASONS.keys()), ("level1-", VALUE_REASONS.values())):
            path = data / f"valueeval23/{prefix}labels-{split}.tsv"
            _table(path, ["Argument ID", *names], flags, delimiter="\t")


def _argkp(data: Path, inventor: Inventor) -> None:
    topic, points = "We should adopt tolls", list(VALUE_REASONS)
    for split in ("train", "dev", "test"):
        arguments = list(enumerate(inventor.arguments()))
        tables: dict[str, Any] = {
            "arguments": (
                ["arg_id", "argument", "topic", "stance"],
                [(i, row.text, topic, 1) for i, (row, _) in arguments],
            ),
            "key_points": (
                ["key_point_id", "key_point", "topic", "stance"],
                [(point, VALUE_REASONS[point], topic, 1) for point in points],
            ),
            "labels": (
                ["arg_id", "key_point_id", "label"],
                [(i, point, int(point in own)) for i, (_, own) in arguments for point in points],
            ),
        }
        for name, (header, rows) in tables.items():
            _table(data / f"argkp/{name}_{split}.csv", header, rows)

"""Fine-tune the stance pipe on a user's labels, and measure whether that helped."""

import math
import random
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from spacy_stance.analysis import predictor as scorer
from spacy_stance.analysis.campaigns import mark_campaigns
from spacy_stance.analysis.evaluate import label_indices, macro_f1_of_present, score_rows
from spacy_stance.analysis.labelled import Labelled, read_labelled
from spacy_stance.analysis.predictor import ModelChoice, Progress, Score, no_progress
from spacy_stance.errors import InputError
from spacy_stance.labels import STANCES
from spacy_stance.stats.bootstrap import bootstrap
from spacy_stance.stats.prevalence import Interval
from spacy_stance.tables.comments import Comment, Source
from spacy_stance.tables.status import SCORED
from spacy_stance.tables.writing import write_json

if TYPE_CHECKING:
    from spacy.language import Language

MIN_ROWS = 40
EPOCHS = 4
HELD_OUT_ONE_IN = 5
_BATCH = 8
_LEARN_RATE = 3e-4
_WARM_UP = 0.1


@dataclass
class Adaptation:
    trained: int
    held_out: int
    skipped: dict[str, int]
    before: Interval
    after: Interval
    gain: Interval

    @property
    def verdict(self) -> str:
        if self.gain.estimate <= 0:
            return "Adapting did not help on the held-out rows. Keep the model you started from."
        if self.gain.low <= 0:
            return (
                "The held-out score rose, but by no more than chance could. More labels would tell."
            )
        return "Adapting helped."


def adapt(
    source: Source,
    label_column: str | None,
    choice: ModelChoice,
    folder: Path,
    *,
    epochs: int = EPOCHS,
    progress: Progress = no_progress,
) -> Adaptation:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and no model is ever overwritten. Change -o.")
    labelled = read_labelled(source, label_column)
    train, held_out = split(labelled.rows, choice.trained_on())
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".adapting-") as scratch:
        nlp = scorer.load_pipeline(replace(choice, evidence=False))
        with nlp.select_pipes(enable="stance"):
            before = score_rows(scorer.PipelineScorer(nlp), held_out)
            _train(nlp, train, epochs, progress)
            after = score_rows(scorer.PipelineScorer(nlp), held_out)
        scores = compare(held_out, before, after)
        result = Adaptation(len(train), len(held_out), dict(labelled.skipped), *scores)

        saved = Path(scratch) / "model"
        nlp.to_disk(saved)
        record = {
            "started_from": choice.name,
            "epochs": epochs,
            "held_out_rows": len(held_out),
            "held_out_macro_f1": {"before": scores[0].estimate, "after": scores[1].estimate},
            "trained_on": choice.trained_on() | {row.id: row.label for row in train},
        }
        write_json(saved / scorer.ADAPTATION_FILE, record)
        if folder.exists():
            folder.rmdir()
        saved.rename(folder)
    return result


def split(
    rows: list[Labelled], trained_on: dict[str, str]
) -> tuple[list[Labelled], list[Labelled]]:
    """Hold out a fifth of each class. Copies and near-copies stay on one side."""
    if len({row.label for row in rows}) < 2:
        raise InputError(f"Every label is {rows[0].label!r}. Adapting needs at least two kinds.")
    comments = [Comment(row.row, row.text, SCORED, "", (), 1, ()) for row in rows]
    mark_campaigns(comments)
    families: dict[int | str, list[Labelled]] = defaultdict(list)
    for row, comment in zip(rows, comments, strict=True):
        families[comment.campaign or row.text].append(row)
    train: list[Labelled] = []
    new = []
    for family in families.values():
        if any(row.id in trained_on for row in family):
            train += family
        else:
            new.append(family)
    if len(new) < MIN_ROWS:
        raise InputError(
            f"Adapting needs at least {MIN_ROWS} distinct labelled texts that are new to the "
            f"model, and a few hundred are better. This file has {len(new)}."
        )
    random.Random(0).shuffle(new)
    new.sort(key=lambda family: family[0].label)
    held_out: list[Labelled] = []
    for position, family in enumerate(new):
        (train if position % HELD_OUT_ONE_IN else held_out).extend(family)
    return train, held_out


def compare(rows: list[Labelled], before: list[Score], after: list[Score]) -> list[Interval]:
    """Return macro-F1 before, after, and their difference, resampling the rows in pairs."""
    counts = np.zeros((len(STANCES),) * 3, dtype=int)
    np.add.at(counts, (label_indices(rows), label_indices(before), label_indices(after)), 1)

    def scores(table: np.ndarray) -> list[float]:
        old, new = macro_f1_of_present(table.sum(axis=2)), macro_f1_of_present(table.sum(axis=1))
        return [old, new, new - old]

    return bootstrap(counts, scores)


def _train(nlp: "Language", rows: list[Labelled], epochs: int, progress: Progress) -> None:
    from thinc.api import Adam, fix_random_seed

    from spacy_stance.pipeline.examples import stance_example

    fix_random_seed(0)
    pipe: Any = nlp.get_pipe("stance")
    # The old calibration was fitted to the old weights and to other data.
    pipe.calibration = {"temperature": 1.0, "bias": [0.0] * len(STANCES)}
    examples = [stance_example(nlp, row.text, {row.target: row.label}) for row in rows]
    optimizer, shuffler = Adam(_LEARN_RATE), random.Random(0)
    step, steps = 0, epochs * math.ceil(len(examples) / _BATCH)
    for _ in range(epochs):
        shuffler.shuffle(examples)
        for start in range(0, len(examples), _BATCH):
            progress(step, steps)
            rising, falling = (step + 1) / (_WARM_UP * steps), 1 - step / steps
            optimizer.learn_rate = _LEARN_RATE * min(rising, falling)
            pipe.update(examples[start : start + _BATCH], sgd=optimizer, drop=0.1, losses={})
            step += 1
    progress(steps, steps)

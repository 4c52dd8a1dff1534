"""How well a model agrees with people's labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spacy_stance.analysis import predictor as scorer
from spacy_stance.analysis.labelled import Labelled, read_labelled
from spacy_stance.analysis.predictor import Job, ModelChoice, Progress, Score, no_progress
from spacy_stance.errors import InputError
from spacy_stance.labels import STANCES
from spacy_stance.run.folder import load_run
from spacy_stance.stats.bootstrap import bootstrap
from spacy_stance.stats.calibration import expected_calibration_error, reliability_bins
from spacy_stance.stats.metrics import class_scores, confusion_matrix, matthews_correlation
from spacy_stance.stats.prevalence import Interval
from spacy_stance.tables.comments import Source


@dataclass
class Evaluation:
    rows: int
    skipped: dict[str, int]
    # Only the classes that occur among the labels.
    f1: dict[str, Interval]
    macro_f1: Interval
    mcc: Interval
    confusion: list[list[int]]
    calibration_error: float
    reliability: list[tuple[int, float, float]]


def evaluate_run(folder: Path, source: Source, label_column: str | None) -> Evaluation:
    """Compare labels with the scores that a run already has."""
    run = load_run(folder)
    labelled = read_labelled(source, label_column, tuple(run.scored_by_target()))
    rows = _unseen(labelled.rows, scorer.read_trained_on(folder), labelled.skipped)
    found = [row for row in rows if row.id in run.scores]
    if not found:
        raise InputError(f"No labelled text and target in {source.path.name} is in {folder}.")
    labelled.skipped["not in the run"] = len(rows) - len(found)
    return _compare(found, [run.scores[row.id] for row in found], labelled.skipped)


def evaluate_file(
    source: Source, label_column: str | None, choice: ModelChoice, progress: Progress = no_progress
) -> Evaluation:
    labelled = read_labelled(source, label_column)
    rows = _unseen(labelled.rows, choice.trained_on(), labelled.skipped)
    scores = score_rows(scorer.load_scorer(choice), rows, progress)
    return _compare(rows, scores, labelled.skipped)


def score_rows(
    model: scorer.Scorer, rows: list[Labelled], progress: Progress = no_progress
) -> list[Score]:
    steps = scorer.in_steps([Job(row.text, [row.target]) for row in rows], progress)
    return [scores[0] for jobs in steps for scores in model.score(jobs)]


def label_indices(items: Sequence[Labelled] | Sequence[Score]) -> NDArray[np.int64]:
    return np.array([STANCES.index(item.label) for item in items])


def macro_f1_of_present(matrix: NDArray) -> float:
    """Average over the classes that have labels: a file with no neutrals can still score 1."""
    return float(class_scores(matrix)[2][matrix.sum(axis=1) > 0].mean())


def _unseen(rows: list[Labelled], trained_on: dict[str, str], skipped: Counter) -> list[Labelled]:
    unseen = [row for row in rows if row.id not in trained_on]
    if not unseen:
        raise InputError("The model was adapted on all of these rows. Evaluate it on others.")
    skipped["used to adapt the model"] = len(rows) - len(unseen)
    return unseen


def _compare(rows: list[Labelled], scores: list[Score], skipped: Counter[str]) -> Evaluation:
    gold = label_indices(rows)
    matrix = confusion_matrix(gold, label_indices(scores), len(STANCES))
    *f1, macro_f1, mcc = bootstrap(
        matrix, lambda m: [*class_scores(m)[2], macro_f1_of_present(m), matthews_correlation(m)]
    )
    probabilities = np.array([score.probabilities for score in scores])
    return Evaluation(
        rows=len(rows),
        skipped=dict(+skipped),
        f1={label: f1[i] for i, label in enumerate(STANCES) if matrix[i].any()},
        macro_f1=macro_f1,
        mcc=mcc,
        confusion=matrix.astype(int).tolist(),
        calibration_error=float(expected_calibration_error(probabilities, gold)),
        reliability=[
            (int(count), float(confidence), float(accuracy))
            for count, confidence, accuracy in reliability_bins(probabilities, gold)
            if count
        ],
    )

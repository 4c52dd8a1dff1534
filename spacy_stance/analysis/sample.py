"""Draw the texts for people to label.

A text's random number is its hash, so the draw needs no saved state: a larger sample extends a
smaller one, and labels stay usable when rows are added or the model changes.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spacy_stance.analysis.predictor import read_trained_on
from spacy_stance.errors import InputError
from spacy_stance.run.folder import Run
from spacy_stance.run.ledger import BASES, Wording, collect_wordings
from spacy_stance.stats.prevalence import Floats, draw_order
from spacy_stance.tables.cleaning import text_id
from spacy_stance.tables.writing import write_csv, write_xlsx

SHEET_FILE = "sample.csv"
LABELS_FILE = "labels.json"


@dataclass
class Draw:
    """A target's wordings in the order in which they are to be labelled."""

    wordings: list[Wording]
    sizes: Floats
    uniforms: Floats


def draw(wordings: list[Wording], trained_on: dict[str, str]) -> Draw:
    """Leave out what the model was trained on, where it would look better than it is."""
    pool = [wording for wording in wordings if wording.id not in trained_on]
    sizes = np.zeros(len(pool))
    for basis in BASES:
        weights = np.array([getattr(wording, basis) for wording in pool], dtype=float)
        sizes += weights / weights.sum()
    # Those texts may have come from an earlier draw, so this one takes new numbers.
    salt = text_id(" ".join(sorted(trained_on)))
    uniforms = np.array([int(text_id(wording.id, salt)[1:], 16) / 16**20 for wording in pool])
    order = draw_order(sizes, uniforms)
    return Draw([pool[i] for i in order], sizes[order], uniforms[order])


def write_sample(run: Run, size: int, path: Path) -> tuple[int, int]:
    """Write a sheet with no model output in it. Return its rows, and how many lack a label."""
    write = {".csv": write_csv, ".xlsx": write_xlsx}.get(path.suffix.lower())
    if write is None:
        raise InputError("The sheet's name must end in .csv or .xlsx.")
    if path.exists():
        raise InputError(f"{path} exists and may hold labels. Name a new sheet with -o.")
    labels, trained_on = read_saved_labels(run.folder), read_trained_on(run.folder)
    rows = [
        (wording.id, target, wording.text, labels.get(wording.id, ""))
        for target, comments in run.scored_by_target().items()
        for wording in draw(collect_wordings(comments, target, run.scores), trained_on).wordings[
            :size
        ]
    ]
    if not rows:
        raise InputError(f"{run.folder} has no scored comments left to sample.")
    write(path, ("id", "target", "text", "label"), rows)
    return len(rows), sum(not row[-1] for row in rows)


def read_saved_labels(folder: Path) -> dict[str, str]:
    path = folder / LABELS_FILE
    try:
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except ValueError as error:
        raise InputError(f"{path} is damaged. Delete it and run `estimate` again.") from error

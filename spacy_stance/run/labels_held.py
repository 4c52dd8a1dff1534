"""The files that hold people's labels, and what was learned from them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy_stance.labels import STANCES
from spacy_stance.run.damage import reading

ADAPTATION_FILE = "adapted.json"


@dataclass
class Learned:
    """learned.json: what `learn` left, by the ID of text and target."""

    # The scores that the probabilities were fitted to. With other scores they no longer hold.
    scores_key: str
    # Labels on texts that a person picked, which can teach but are no random sample.
    picked: dict[str, str] = field(default_factory=dict)
    probabilities: dict[str, list[float]] = field(default_factory=dict)
    # Per target that gained: the number of labels, and cross-validated F1 before and after.
    fits: dict[str, dict[str, float]] = field(default_factory=dict)


def read_sample_labels(path: Path) -> dict[str, str]:
    """labels.json: the labels taken in from sheets of the random sample."""
    with reading(path, "Delete it and run `estimate` again, with all of your sheets."):
        return _checked(_content(path, {}))


def read_learned(path: Path) -> Learned | None:
    """None if `learn` has not run."""
    with reading(path, "Delete it and run `learn` again, with all of your labelled files."):
        if not path.exists():
            return None
        learned = Learned(**_content(path, {}))
        _checked(learned.picked)
        if any(len(row) != len(STANCES) for row in learned.probabilities.values()):
            raise ValueError("not a probability for each label")
        return learned


def read_trained_on(folder: Path) -> dict[str, str]:
    """The labels that `adapt` trained on, from a model's folder or a run's."""
    path = folder / ADAPTATION_FILE
    remedy = "Restore it from a copy. In a run, repeating its `analyze` command does that."
    with reading(path, remedy):
        return _checked(_content(path, {"trained_on": {}})["trained_on"])


def _content(path: Path, default: Any) -> Any:
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else default


def _checked(labels: dict[str, str]) -> dict[str, str]:
    if not set(labels.values()) <= set(STANCES):
        raise ValueError("not a stance")
    return labels

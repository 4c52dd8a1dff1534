"""The files that hold people's labels, and what was learned from them."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy_stance.labels import STANCES
from spacy_stance.run.damage import reading

ADAPTATION_FILE = "adapted.json"
# The coder of a sheet that names none, and of every label in a run of format 1.
UNNAMED = ""


@dataclass
class HeldLabels:
    """labels.json: all that people have said of a run's texts, by the ID of text and target."""

    # Each coder's blind labels on the random sample. Coders stand in the order in which they began.
    coders: dict[str, dict[str, str]] = field(default_factory=dict)
    # The last word on a text of the sample: its `label`, and whom it is `by`.
    settled: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: dict[str, dict[str, str]] = field(default_factory=dict)
    # Labels on texts that a person picked, which can teach but are no random sample.
    picked: dict[str, str] = field(default_factory=dict)
    # Whether a labelled row shows its person's label. `estimate` alone changes no row.
    in_results: bool = False

    def votes(self) -> dict[str, dict[str, str]]:
        """For each labelled text of the sample, its label by coder."""
        votes: dict[str, dict[str, str]] = {}
        for coder, labels in self.coders.items():
            for key, label in labels.items():
                votes.setdefault(key, {})[coder] = label
        return votes

    def sample(self) -> dict[str, str]:
        """One label for each. Leaving out the disputed texts would bias the estimate."""
        return {
            key: self.settled[key]["label"] if key in self.settled else commonest(own.values())
            for key, own in self.votes().items()
        }

    def given(self) -> dict[str, str]:
        """The labels that stand in the results."""
        return self.picked | self.sample() if self.in_results else {}

    def set_label(self, coder: str, key: str, label: str | None) -> None:
        """A blind label, or None to withdraw it. A change reopens a text that was settled."""
        labels = self.coders.setdefault(coder, {})
        if labels.get(key) not in (None, label):
            self.settled.pop(key, None)
        if label is None:
            labels.pop(key, None)
        else:
            labels[key] = label
            self.picked.pop(key, None)
        if not labels:
            del self.coders[coder]

    def overrule(self, key: str, label: str | None, by: str) -> None:
        """A label given with the run's answer in view. It joins no text to the sample."""
        self.picked.pop(key, None)
        self.settled.pop(key, None)
        blind = {labels[key] for labels in self.coders.values() if key in labels}
        if label is not None and not blind:
            self.picked[key] = label
        elif label is not None and blind != {label}:
            self.settled[key] = {"label": label, "by": by}


def commonest(labels: Iterable[str]) -> str:
    """The majority's label or, in a tie, the first."""
    return Counter(labels).most_common(1)[0][0]


@dataclass
class Learned:
    """learned.json: what `learn` left, by the ID of text and target."""

    # The scores that the probabilities were fitted to. With other scores they no longer hold.
    scores_key: str
    probabilities: dict[str, list[float]] = field(default_factory=dict)
    # Per target that gained: the number of labels, and cross-validated F1 before and after.
    fits: dict[str, dict[str, float]] = field(default_factory=dict)


def read_labels(path: Path) -> HeldLabels:
    """Format 1 held one label for each ID, and nothing else."""
    remedy = "Delete it and run `estimate` again with all of your sheets, or restore a copy."
    with reading(path, remedy):
        content = _content(path, {"coders": {}})
        if "coders" not in content:
            content = {"coders": {UNNAMED: content} if _checked(content) else {}}
        held = HeldLabels(**content)
        for labels in (*held.coders.values(), held.picked, held.sample()):
            _checked(labels)
        return held


def read_learned(path: Path) -> Learned | None:
    """None if `learn` has not run."""
    with reading(path, "Delete it and run `learn` again. Labels are kept."):
        if not path.exists():
            return None
        learned = Learned(**_content(path, {}))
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

"""The workflows' one door to spaCy, which is imported only when a model is needed."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from spacy_stance.errors import InputError
from spacy_stance.labels import STANCES
from spacy_stance.presets import DEFAULT_PRESET, STANCE_PRESETS, check_precision
from spacy_stance.tables.cleaning import text_id

if TYPE_CHECKING:
    from spacy.language import Language

ADAPTATION_FILE = "adapted.json"
TEXTS_PER_STEP = 32

# Called with the work done and the work in all.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    """Stand in for a progress bar."""


@dataclass(frozen=True)
class ModelChoice:
    preset: str | None = None
    folder: Path | None = None
    values: bool = True
    evidence: bool = True
    # None leaves it to the pipeline.
    precision: str | None = None

    def __post_init__(self) -> None:
        if self.preset is not None and self.folder is not None:
            raise InputError("Give --preset or --model, not both.")
        if self.preset is not None and self.preset not in STANCE_PRESETS:
            names = ", ".join(STANCE_PRESETS)
            raise InputError(f"There is no preset {self.preset!r}. The presets: {names}.")
        if self.precision is not None:
            check_precision(self.precision)
        if self.folder is not None and not (self.folder / "config.cfg").is_file():
            raise InputError(f"{self.folder} is not a saved spaCy pipeline: it has no config.cfg.")

    @property
    def name(self) -> str:
        return self.folder.resolve().name if self.folder else self.preset or DEFAULT_PRESET

    def trained_on(self) -> dict[str, str]:
        """Return the labels that `adapt` trained this model on, by the ID of text and target."""
        return read_trained_on(self.folder) if self.folder else {}


def read_trained_on(folder: Path) -> dict[str, str]:
    path = folder / ADAPTATION_FILE
    return json.loads(path.read_text(encoding="utf-8"))["trained_on"] if path.exists() else {}


class Job(NamedTuple):
    text: str
    targets: Sequence[str]


class Score(NamedTuple):
    label: str
    probabilities: Sequence[float]
    evidence: Sequence[int] | None
    values: Sequence[str]


class Scorer(Protocol):
    @property
    def fingerprints(self) -> dict[str, Any]:
        """What identifies each pipe's model."""

    def score(self, jobs: Sequence[Job]) -> list[list[Score]]:
        """Return one score for each target of each job."""


class PipelineScorer:
    def __init__(self, nlp: "Language") -> None:
        self._nlp = nlp

    @cached_property
    def fingerprints(self) -> dict[str, Any]:
        return {
            name: pipe.fingerprint  # type: ignore[attr-defined]
            for name, pipe in self._nlp.pipeline
            if name in ("stance", "values")
        }

    def score(self, jobs: Sequence[Job]) -> list[list[Score]]:
        docs = [self._nlp.make_doc(job.text) for job in jobs]
        for doc, job in zip(docs, jobs, strict=True):
            doc._.stance_targets = list(job.targets)
        scores = []
        for doc, job in zip(self._nlp.pipe(docs), jobs, strict=True):
            values = list(doc._.values) if "values" in self._nlp.pipe_names else []
            scores.append([_score(doc._.stance[target], values) for target in job.targets])
        return scores


def _score(stance: dict[str, Any], values: list[str]) -> Score:
    span = stance.get("evidence")
    probabilities = [round(stance["scores"][label], 4) for label in STANCES]
    return Score(stance["label"], probabilities, span and [span["start"], span["end"]], values)


def load_pipeline(choice: ModelChoice) -> "Language":
    import spacy

    config: dict[str, Any] = {"components.stance.evidence": choice.evidence}
    if choice.folder is None:
        config["components.stance.preset"] = choice.name
    elif "stance" not in spacy.util.load_config(choice.folder / "config.cfg")["components"]:
        raise InputError(f"The pipeline in {choice.folder} has no pipe named 'stance'.")
    exclude = [] if choice.values else ["values"]
    nlp = spacy.load(choice.folder or "spacy_stance", config=config, exclude=exclude)
    for name, pipe in nlp.pipeline:
        if choice.precision and name in ("stance", "values"):
            pipe.precision = choice.precision  # type: ignore[attr-defined]
    return nlp


def load_scorer(choice: ModelChoice) -> Scorer:
    return PipelineScorer(load_pipeline(choice))


def scores_by_id(model: Scorer, jobs: Sequence[Job]) -> dict[str, Score]:
    return {
        text_id(job.text, target): score
        for job, own in zip(jobs, model.score(jobs), strict=True)
        for target, score in zip(job.targets, own, strict=True)
    }


def in_steps(jobs: Sequence[Job], progress: Progress) -> Iterator[Sequence[Job]]:
    for start in range(0, len(jobs), TEXTS_PER_STEP):
        progress(start, len(jobs))
        yield jobs[start : start + TEXTS_PER_STEP]
    progress(len(jobs), len(jobs))

"""Tables 3 and 4 of the stance paper."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np

from research.evaluation import gold_labels
from research.experiments.series import Series
from research.packaging import markdown_table
from spacy_stance.labels import STANCES
from spacy_stance.stats.bootstrap import bootstrap_rows
from spacy_stance.stats.metrics import confusion_matrix, macro_f1

VARIANTS = ("classifier", "template", "target-prediction", "unlikelihood", "knowledge")
_HEADER = (
    *("Variant", "Dev P", "Dev R", "Dev F1", "Test zero-shot", "Test few-shot", "Test overall"),
    "Test gain on the row above (95%)",
)


def variant_overrides(variant: str, knowledge: dict[str, Any]) -> dict[str, Any]:
    """Each variant adds one part to the one before it."""
    switches: dict[str, dict[str, Any]] = {
        "classifier": {},
        "template": {"target_weight": 0.0, "unlikelihood_weight": 0.0},
        "target-prediction": {"unlikelihood_weight": 0.0},
        "unlikelihood": {},
        "knowledge": {"knowledge": knowledge},
    }
    return {f"components.stance.{key}": value for key, value in switches[variant].items()}


def run_ablation(
    series: Series,
    variants: Sequence[str],
    seeds: Sequence[int],
    knowledge: dict[str, Any],
    classifier_base: str,
) -> str:
    """Trains `variants`. The table also has those that an earlier call finished."""
    for variant in variants:
        own, config = series, "stance"
        if variant == "classifier":
            base = {"components.stance.model.base": classifier_base}
            own, config = replace(series, changes={**series.changes, **base}), "stance-classifier"
        overrides = {
            "paths.train": series.corpus_file("paper-stance-train"),
            "paths.dev": series.corpus_file("vast-dev"),
            **variant_overrides(variant, knowledge),
        }
        for seed in seeds:
            own.train(config, f"{variant}-{seed}", {**overrides, "system.seed": seed})
    return _table(series, seeds)


def _table(series: Series, seeds: Sequence[int]) -> str:
    """The mean and, with several seeds, the standard deviation."""
    rows: list[list[str]] = []
    above: list[Path] = []
    for variant in VARIANTS:
        names = [f"{variant}-{seed}" for seed in seeds]
        if all(map(series.finished, names)):
            models = [series.output / name / "model-best" for name in names]
            by_seed = [_figures(series, model) for model in models]
            gain = _gain(series, models, above) if above else ""
            rows.append([variant, *map(_spread, zip(*by_seed, strict=True)), gain])
            above = models
    return markdown_table(_HEADER, rows)


def _gain(series: Series, models: Sequence[Path], others: Sequence[Path]) -> str:
    gold, texts = gold_labels(series.scored_part("vast-test"))
    ours, theirs = (
        np.array([series.scores(model, "vast-test")["predicted"] for model in own])
        for own in (models, others)
    )

    def score(by_seed: np.ndarray, rows: np.ndarray) -> float:
        return mean(macro_f1(confusion_matrix(gold[rows], p[rows], len(STANCES))) for p in by_seed)

    gain = bootstrap_rows(texts, lambda rows: 100 * (score(ours, rows) - score(theirs, rows)))
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(*gain)


def _figures(series: Series, model: Path) -> list[float]:
    dev, test = series.scores(model, "vast-dev"), series.scores(model, "vast-test")
    return [
        *(dev[f"stance_macro_{measure}"] for measure in "prf"),
        *(test["stance_per_subset"][subset]["macro_f"] for subset in ("zero_shot", "few_shot")),
        test["stance_macro_f"],
    ]


def _spread(scores: Sequence[float]) -> str:
    deviation = f" ± {100 * stdev(scores):.1f}" if len(scores) > 1 else ""
    return f"{100 * mean(scores):.1f}{deviation}"

"""Tables 3 and 4 of the stance paper."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from ..packaging import markdown_table
from .runs import Series

VARIANTS = ("classifier", "template", "target-prediction", "unlikelihood", "knowledge")
_HEADER = ("Variant", "Dev P", "Dev R", "Dev F1", "Test zero-shot", "Test few-shot", "Test overall")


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
    """A table of the mean and, with several seeds, the standard deviation."""
    rows = []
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
        models = (
            own.train(config, f"{variant}-{s}", {**overrides, "system.seed": s}) for s in seeds
        )
        by_seed = [_figures(series, model) for model in models]
        rows.append([variant, *map(_spread, zip(*by_seed, strict=True))])
    return markdown_table(_HEADER, rows)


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

"""Training one model of the values paper."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import DocBin

from research.experiments.series import Series


class Hyperparameters(NamedTuple):
    """A row of the paper's Table 6, without its label."""

    dropout: float
    learning_rate: float
    weight_decay: float
    warmup_epochs: float
    batch_size: int
    max_norm: float
    threshold: float


def table_6(series: Series) -> dict[str, Hyperparameters]:
    """Each label's hyperparameters."""
    return {row[0]: Hyperparameters(*row[1:]) for row in series.config("values")["paper"]["labels"]}


def all_label_settings(series: Series) -> Hyperparameters:
    """The hyperparameters of a model that learns all labels at once."""
    return Hyperparameters(*series.config("values")["paper"]["all_labels"])


def _overrides(series: Series, chosen: Hyperparameters, epochs: int) -> dict[str, Any]:
    """The paper counts in epochs, and spaCy in steps."""
    config, train = series.config("values"), series.corpus_file("paper-values-train")
    examples = len(DocBin().from_disk(train))
    examples = min(examples, config["corpora"]["train"]["limit"] or examples)
    epoch = math.ceil(examples / series.changes.get("training.batcher.size", chosen.batch_size))
    return {
        "paths.train": train,
        "paths.dev": series.corpus_file("paper-values-dev"),
        "training.dropout": chosen.dropout,
        "training.batcher.size": chosen.batch_size,
        "training.max_steps": epochs * epoch,
        "training.eval_frequency": epoch,
        "training.patience": config["paper"]["patience_epochs"] * epoch,
        "training.optimizer.L2": chosen.weight_decay,
        "training.optimizer.grad_clip": chosen.max_norm,
        "training.optimizer.learn_rate.initial_rate": chosen.learning_rate,
        "training.optimizer.learn_rate.warmup_steps": round(
            min(chosen.warmup_epochs, epochs / 2) * epoch
        ),
        "initialize.components.values.threshold": chosen.threshold,
    }


def adapt_encoder(series: Series) -> Path:
    """Task adaptation as a run of its own, so that all 40 models start from one encoder."""
    settings = series.config("values")["paper"]["adaptation"]
    chosen = all_label_settings(series)._replace(
        learning_rate=settings["learning_rate"],
        batch_size=settings["batch_size"],
        warmup_epochs=0.3,
    )
    overrides = _overrides(series, chosen, settings["epochs"])
    overrides["components.values.adaptation_steps"] = 10**9
    overrides["initialize.components.values.labels"] = None
    # The dev score is of the value heads, which this run doesn't train.
    overrides["training.patience"] = 0
    return series.train("values", "task-adaptation", overrides, keep="last") / "values"


def train_value_model(
    series: Series,
    name: str,
    chosen: Hyperparameters,
    *,
    labels: list[str] | None,
    sampling: str = "all",
    adapted: bool = True,
) -> Path:
    """`labels=None` gives one multi-label classifier."""
    config = series.config("values")
    (voter,) = config["components"]["values"]["model"]["voters"]
    overrides = {
        **_overrides(series, chosen, config["paper"]["epochs"]),
        "components.values.model.voters": [{**voter, "sampling": sampling}],
        "initialize.components.values.labels": labels,
        "initialize.components.values.encoder_from": str(adapt_encoder(series))
        if adapted
        else None,
    }
    return series.train("values", name, overrides)


def folder_name(text: str) -> str:
    """The words of the text, in lower case and joined by hyphens."""
    return "-".join("".join(c if c.isalnum() else " " for c in text.lower()).split())

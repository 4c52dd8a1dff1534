"""Training a model in the rounds that its config lists, each from the weights of the one before."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
from spacy.cli.train import train
from spacy.util import dot_to_object, load_config

from research.blending import blend
from research.budget import budget_of, check_budget, mark_budget, shortened
from spacy_stance.errors import InputError
from spacy_stance.models.runtime.checkpoint import Checkpoint


class Round(NamedTuple):
    """One `spacy train` run of a config."""

    folder: Path
    overrides: dict[str, Any]
    # The saved pipe that it trains further; None starts from the base model.
    previous: Path | None = None
    # Where the previous pipe's copy in float16 goes, if the round starts from that.
    rounded: Path | None = None
    # The share of its steps that it takes.
    budget: float = 1.0
    # An earlier round's pipeline, and the share of the change from it that this round keeps.
    blended_with: tuple[Path, float] | None = None

    @property
    def model(self) -> Path:
        """The pipeline that the round ends with."""
        return self.folder / ("blended" if self.blended_with else "model-last")


def plan_rounds(
    config: Path,
    output: Path,
    changes: Mapping[str, Any],
    training_precision: str | None = None,
    budget: float = 1.0,
) -> list[Round]:
    """The config's `[rounds]`. `changes` are overrides for all of them, and win over their own."""
    check_budget(budget)
    loaded = load_config(config)
    if not loaded.get("rounds"):
        raise InputError(f"{config} has no [rounds]. Train it with `spacy train`.")
    (pipe,) = loaded["nlp"]["pipeline"]
    rounds: list[Round] = []
    for number in sorted(loaded["rounds"], key=int):
        own = dict(loaded["rounds"][number])
        folder = output / own.pop("name")
        previous = rounds[-1].model / pipe if rounds else None
        rounded = folder / "start" if own.pop("start_from_float16", False) else None
        blended_with = None
        if kept := own.pop("keep", None):
            blended_with = rounds[kept["since_round"] - 1].model, kept["share"]
        own["paths.state"] = str(folder / "state.safetensors")
        if previous:
            own[f"initialize.components.{pipe}.weights_from"] = str(rounded or previous)
        if training_precision:
            own[f"components.{pipe}.training_precision"] = training_precision
        if budget < 1:
            own.update(_shortened_steps(loaded, own, budget))
        own.update(changes)
        if "training.max_steps" in own:
            # spaCy evaluates the last step only if eval_frequency divides max_steps.
            own.setdefault("training.eval_frequency", own["training.max_steps"])
        rounds.append(Round(folder, own, previous, rounded, budget, blended_with))
    return rounds


def _shortened_steps(config: Any, overrides: Mapping[str, Any], budget: float) -> dict[str, int]:
    keys = ["training.max_steps", "training.optimizer.learn_rate.warmup_steps"]
    if "adaptation_steps" in config["components"].get("values", {}):
        keys.append("components.values.adaptation_steps")
    return {key: shortened(overrides.get(key, dot_to_object(config, key)), budget) for key in keys}


def train_round(config: Path, planned: Round, gpu_id: int = -1) -> None:
    """Carries on from the round's state file, so a finished round computes no step again."""
    if planned.previous and not planned.previous.exists():
        raise InputError(f"There is no {planned.previous} to start from. Train that round first.")
    if planned.previous and planned.rounded:
        _in_float16(Checkpoint.read(planned.previous)).write(planned.rounded)
    # A round that starts from a shortened one is no whole model either.
    budget = min(planned.budget, budget_of(planned.previous.parent) if planned.previous else 1)
    # The mark comes first, as training saves models on its way, and goes only after success.
    mark_budget(planned.folder, min(budget, budget_of(planned.model)))
    train(config, planned.folder, use_gpu=gpu_id, overrides=planned.overrides)
    if planned.blended_with:
        earlier, share = planned.blended_with
        blend(earlier, planned.folder / "model-last", planned.model, share)
    mark_budget(planned.folder, budget)


def _in_float16(checkpoint: Checkpoint) -> Checkpoint:
    tensors = safetensors.torch.load(checkpoint.weights)
    halved = {name: tensor.half() for name, tensor in tensors.items()}
    return replace(checkpoint, weights=safetensors.torch.save(halved))

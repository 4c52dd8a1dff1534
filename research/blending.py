"""Weights part of the way between two rounds, which keep more of what the earlier one knew."""

import shutil
from dataclasses import replace
from pathlib import Path

import safetensors.torch
import torch
from spacy.util import load_config
from torch import Tensor

from research.budget import budget_of, mark_budget
from spacy_stance.errors import InputError
from spacy_stance.models.runtime.checkpoint import Checkpoint


def blend(earlier: Path, later: Path, output: Path, share: float) -> None:
    """Saves the pipeline `later` with only `share` of its change from `earlier`, its start."""
    if output.resolve() in (earlier.resolve(), later.resolve()):
        raise InputError(f"{output} is one of the two models. Choose another folder.")
    (pipe,) = load_config(later / "config.cfg")["nlp"]["pipeline"]
    checkpoint = Checkpoint.read(later / pipe)
    before = safetensors.torch.load(Checkpoint.read(earlier / pipe).weights)
    blended = {
        name: torch.lerp(_at_start(name, after, before), after.float(), share)
        for name, after in safetensors.torch.load(checkpoint.weights).items()
    }
    shutil.copytree(later, output, dirs_exist_ok=True)
    replace(checkpoint, weights=safetensors.torch.save(blended)).write(output / pipe)
    mark_budget(output.parent, budget_of(later))


def _at_start(name: str, after: Tensor, before: dict[str, Tensor]) -> Tensor:
    if name in before:
        # The later round may have started from float16.
        return before[name].half().float()
    # An adapter is a product of two factors. A new one changes nothing while its second is zero.
    return torch.zeros_like(after).float() if name.endswith(".up") else after.float()

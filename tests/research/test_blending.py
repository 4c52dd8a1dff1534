from dataclasses import replace

import pytest
import safetensors.torch
import torch

from research.blending import blend
from research.budget import budget_of, mark_budget
from spacy_stance.errors import InputError
from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.presets import TRAINED


def saved(folder, **numbers):
    tensors = {f"layer.{name}": torch.tensor([number]) for name, number in numbers.items()}
    checkpoint = Checkpoint.read(TRAINED / "fast")
    replace(checkpoint, weights=safetensors.torch.save(tensors)).write(folder / "stance")
    (folder / "config.cfg").write_text('[nlp]\npipeline = ["stance"]\n', encoding="utf-8")
    return folder


def test_a_blend_lies_between_the_rounds_and_a_new_adapter_starts_from_no_change(tmp_path):
    earlier = saved(tmp_path / "first/model", head=2.0)
    later = saved(tmp_path / "second/model", head=6.0, down=3.0, up=8.0)
    mark_budget(later.parent, 0.1)
    blend(earlier, later, output := tmp_path / "third/model", 0.25)
    tensors = safetensors.torch.load(Checkpoint.read(output / "stance").weights)
    assert {name: tensor.item() for name, tensor in tensors.items()} == {
        "layer.head": 3.0,
        "layer.down": 3.0,
        "layer.up": 2.0,
    }
    assert budget_of(output) == 0.1


def test_a_blend_never_replaces_its_own_models(tmp_path):
    earlier, later = saved(tmp_path / "first", head=2.0), saved(tmp_path / "second", head=6.0)
    with pytest.raises(InputError, match="one of the two models"):
        blend(earlier, later, earlier, 0.5)

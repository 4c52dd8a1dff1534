"""A checkpoint names its architecture, and loading builds that one."""

import json
from dataclasses import dataclass, replace
from typing import ClassVar

import pytest
import spacy
import torch
from spacy.util import registry
from thinc.api import Adam
from transformers import AutoTokenizer

from spacy_stance.errors import ModelError
from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.models.runtime.tokens import PlainTokenizer
from spacy_stance.models.stance.base import StanceModel
from spacy_stance.pipeline import network_pipe
from spacy_stance.pipeline.architectures import network_model
from spacy_stance.pipeline.examples import stance_example

CLASSIFIER = "spacy-stance.StanceClassifier.v1"


@dataclass(frozen=True)
class BagSettings:
    kind: ClassVar[str] = "stance"
    architecture: ClassVar[str] = "tests.BagOfTokens.v1"

    base: str | None = None
    revision: str | None = None
    window_tokens: int = 100
    passage_tokens: int = 50


class BagOfTokens(StanceModel):
    """All that a new architecture has to give."""

    def __init__(self, settings, fitted, folder):
        super().__init__(settings, fitted)
        self.tokenizer = PlainTokenizer(AutoTokenizer.from_pretrained(folder))
        self.rows = torch.nn.Embedding(2000, 3)

    def label_states(self, pairs):
        tokens = [self.tokenizer.ids(" ".join(pair)) for pair in pairs]
        return torch.stack([self.rows(torch.tensor(own)).mean(dim=0) for own in tokens])

    def label_logits(self, states):
        return states

    def loss(self, batch, dropout, weights):
        logits = self.label_states([item.pair for item in batch])
        gold = torch.tensor([item.gold for item in batch])
        return torch.nn.functional.cross_entropy(logits, gold, reduction="sum")


@registry.architectures(BagSettings.architecture)
def bag_of_tokens(
    base: str, revision: str | None = None, window_tokens: int = 100, passage_tokens: int = 50
):
    return network_model(BagSettings, BagOfTokens, locals())


@pytest.mark.parametrize("architecture", [CLASSIFIER, BagSettings.architecture])
def test_another_architecture_can_ship_as_a_preset(
    architecture, untrained, ask, bases, tmp_path, monkeypatch
):
    own = untrained(model={"@architectures": architecture, "base": str(bases / "roberta")})
    own.update([stance_example(own, "Yes.", {"tolls": "favor"})], sgd=Adam(0.01))
    own.get_pipe("stance").to_disk(tmp_path / "fast")
    description = json.loads((tmp_path / "fast/model.json").read_text())
    assert (description["format_version"], description["architecture"]) == (2, architecture)
    assert not description["fitted"]["names_targets"]

    monkeypatch.setattr(network_pipe, "TRAINED", tmp_path)
    shipped = spacy.blank("en")
    shipped.add_pipe("stance", config={"preset": "fast", "precision": "float32"})
    expected = ask(own, "No.", ["tolls"])._.stance
    assert ask(shipped, "No.", ["tolls"])._.stance == expected
    shipped.to_disk(tmp_path / "saved")
    assert ask(spacy.load(tmp_path / "saved"), "No.", ["tolls"])._.stance == expected


def test_a_classifier_of_version_1_is_told_by_its_settings(untrained, bases):
    nlp = untrained(model={"@architectures": CLASSIFIER, "base": str(bases / "roberta")})
    checkpoint = nlp.get_pipe("stance").shim.checkpoint()
    files = checkpoint.to_files()
    description = json.loads(files["model.json"]) | {"format_version": 1}
    del description["architecture"], description["settings"]["ignore_case"]
    old = Checkpoint.from_files({**files, "model.json": json.dumps(description).encode()}, "here")
    assert (old.architecture, old.digest) == (CLASSIFIER, checkpoint.digest)


def test_whatever_changes_the_results_changes_the_fingerprint(nlp):
    checkpoint = nlp.get_pipe("stance").shim.checkpoint()
    changes = [
        {},
        {"architecture": "other.v1"},
        {"settings": {**checkpoint.settings, "ignore_case": True}},
        {"fitted": {**checkpoint.fitted, "calibration": {}}},
        {"weights": b""},
    ]
    assert len({replace(checkpoint, **change).digest for change in changes}) == len(changes)


def test_a_pipe_refuses_the_other_kind_of_model(configured, tiny_pipeline):
    with pytest.raises(ModelError, match="stance pipe can't load a values model"):
        configured().get_pipe("stance").from_disk(tiny_pipeline / "values")

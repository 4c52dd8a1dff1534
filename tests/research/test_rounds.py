import json
from dataclasses import asdict
from pathlib import Path

import pytest
import safetensors.torch
import srsly
import torch
from spacy.util import dot_to_object, load_config, load_model_from_config
from typer.testing import CliRunner

from research.evaluation import only_pipe
from research.rounds import plan_rounds
from research.steps import app
from spacy_stance.models.runtime.checkpoint import LATER_SETTINGS, without_defaults
from spacy_stance.pipeline.shim import NetworkShim
from spacy_stance.presets import TRAINED

pytestmark = pytest.mark.usefixtures("without_special_cases")
CONFIGS = Path(__file__).parents[2] / "configs"
SHIPPED = {
    "accurate": "stance-accurate",
    "fast": "stance",
    "values": "values",
    "values-small": "values-small",
    "reasons": "reasons",
}


def filled(name, overrides=()):
    """The pipeline of a config, with every default filled in. No base model is loaded."""
    config = load_config(CONFIGS / f"{name}.cfg", dict(overrides))
    return load_model_from_config(config, auto_fill=True)


def model_settings(name, overrides=()):
    settings = asdict(only_pipe(filled(name, overrides)).shim.settings)
    return json.loads(json.dumps(settings))


@pytest.mark.parametrize(("preset", "name"), SHIPPED.items())
def test_a_config_and_its_last_round_describe_the_shipped_model(preset, name):
    shipped = srsly.read_json(TRAINED / preset / "model.json")["settings"]
    last = plan_rounds(CONFIGS / f"{name}.cfg", Path(), {})[-1]
    for settings in (model_settings(name), model_settings(name, last.overrides)):
        assert without_defaults(settings, LATER_SETTINGS) == without_defaults(
            shipped, LATER_SETTINGS
        )


def overrides_of_configs():
    for name in [*SHIPPED.values(), "values-peer"]:
        for planned in plan_rounds(CONFIGS / f"{name}.cfg", Path(), {}, "int8"):
            yield pytest.param(name, planned.overrides, id=planned.folder.name)
    for name in ("stance", "leak", "values", "search", "encoders"):
        config = "paper/stance" if name in ("stance", "leak") else "paper/values"
        budget = srsly.read_yaml(CONFIGS / f"paper/cpu-{name}.yml")
        yield pytest.param(config, budget, id=f"cpu-{name}")
    small = srsly.read_yaml(CONFIGS / "paper/small.yml")
    yield pytest.param("paper/values", small["values"]["overrides"], id="small-values")
    for group in small["stance"]["groups"]:
        name = "paper/stance-classifier" if "classifier" in group["variants"] else "paper/stance"
        yield pytest.param(name, small["stance"]["shared"] | group["overrides"], id=name)


@pytest.mark.parametrize(("name", "overrides"), list(overrides_of_configs()))
def test_an_override_names_a_setting_that_exists(name, overrides):
    """spaCy takes a misspelt override for a new key."""
    config = filled(name).config
    for key in overrides:
        dot_to_object(config, key)


@pytest.mark.parametrize("name", SHIPPED.values())
def test_every_round_gets_the_training_precision_and_a_seed_of_its_own(name):
    planned = plan_rounds(CONFIGS / f"{name}.cfg", Path(), {}, "bfloat16")
    pipelines = [filled(name, one.overrides) for one in planned]
    assert {only_pipe(nlp).training_precision for nlp in pipelines} == {"bfloat16"}
    assert [nlp.config["system"]["seed"] for nlp in pipelines] == list(range(len(planned)))
    for training in (nlp.config["training"] for nlp in pipelines):
        assert training["max_steps"] % training["eval_frequency"] == 0


@pytest.fixture
def train(bases, corpus, tmp_path):
    def train(*arguments, code=0):
        options = {
            "--output": tmp_path,
            "--training-precision": "float32",
            "--paths.train": corpus / "stance-train.spacy",
            "--paths.dev": corpus / "stance-dev.spacy",
            "--training.max_steps": 2,
            # Steps this small leave a round's weights near those that it started from.
            "--training.optimizer.learn_rate.initial_rate": 1e-6,
            "--components.stance.model.base": bases / "bart-nli",
            "--components.stance.model.first_adapted_encoder_layer": 0,
        }
        words = ["train", CONFIGS / "stance-accurate.cfg", *sum(options.items(), ()), *arguments]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return train


def weights(folder):
    tensors = safetensors.torch.load((folder / "weights.safetensors").read_bytes())
    return torch.cat([tensors[name].flatten() for name in sorted(tensors)])


def test_rounds_start_from_each_other_and_are_not_computed_twice(train, tmp_path, monkeypatch):
    train()
    first, third, last = (
        weights(tmp_path / name / "model-last/stance")
        for name in ("accurate", "accurate-3", "accurate-4")
    )
    # Each round has another seed, so adapters that started anew would be far apart.
    assert torch.allclose(first, last, atol=1e-3)
    assert torch.equal(weights(tmp_path / "accurate-4/start"), third.half())
    assert torch.dist(last, third.half().float()) < torch.dist(last, third)
    whole, kept = (weights(tmp_path / f"accurate-6/{n}/stance") for n in ("model-last", "blended"))
    start = last.half().float()
    assert float(torch.dist(kept, start)) == pytest.approx(
        0.85 * float(torch.dist(whole, start)), rel=0.01
    )

    monkeypatch.setattr(NetworkShim, "accumulate", lambda *_: pytest.fail("A step was computed."))
    train("--round", 4)
    assert torch.equal(weights(tmp_path / "accurate-4/model-last/stance"), last)


def test_the_round_after_a_blend_starts_from_the_blend():
    sixth = plan_rounds(CONFIGS / "stance.cfg", Path(), {})[5]
    assert sixth.previous == Path("fast-5/blended/stance")


@pytest.mark.parametrize(
    ("number", "message"), [(2, "Train that round first"), (0, "no round 0"), (9, "no round 9")]
)
def test_a_round_that_cannot_run_is_refused(train, tmp_path, number, message):
    assert message in train("--round", number, code=1)
    assert list(tmp_path.iterdir()) == []


def test_a_budget_shortens_every_count_of_steps():
    first, second, _ = plan_rounds(CONFIGS / "values.cfg", Path(), {}, budget=0.1)
    for planned, steps, warmup, adaptation in ((first, 96, 6, 5), (second, 26, 2, 0)):
        config = filled("values", planned.overrides).config.interpolate()
        schedule = config["training"]["optimizer"]["learn_rate"]
        assert config["training"]["max_steps"] == config["training"]["eval_frequency"] == steps
        assert (schedule["total_steps"], schedule["warmup_steps"]) == (steps, warmup)
        assert config["components"]["values"]["adaptation_steps"] == adaptation


def test_what_grew_from_a_shortened_round_never_replaces_shipped_weights(train, corpus, tmp_path):
    assert "over 0 and up to 1" in train("--budget", 0, code=1)
    train("--round", 1, "--budget", 0.01)
    train("--round", 2)
    model, shipped, metrics = (tmp_path / n for n in ("accurate-2/model-last", "shipped", "m.json"))
    card = CONFIGS.parent / "assets/cards/accurate.md"
    for words in (
        ["evaluate", model, metrics, corpus / "stance-dev.spacy"],
        ["package", model, metrics, card, shipped],
    ):
        assert CliRunner().invoke(app, list(map(str, words))).exit_code == 0
    assert not shipped.exists()
    assert "(sample)" in (tmp_path / "accurate-2/packaged/README.md").read_text()

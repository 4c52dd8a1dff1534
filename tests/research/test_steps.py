import shlex
from pathlib import Path

import pytest
import typer
from weasel.util.config import load_project_config

from research import papers, steps
from research.corpora.mixture import read_mixture
from research.rounds import plan_rounds
from spacy_stance.cli import main

ROOT = Path(__file__).parents[2]
PROJECT = load_project_config(
    ROOT, overrides={"vars.training_precision": "bfloat16", "vars.budget": 0.1}
)
STEPS = {step["name"]: step for step in PROJECT["commands"]}
APPS = {"research": steps.app, "research.papers": papers.app, "spacy_stance.cli": main.app}
RELEASED = """
    all paper-stance paper-values paper-encoders paper-small smoke fetch convert mix-fast
    train-fast teach-fast retrain-fast tune-fast evaluate-fast package-fast mix-accurate
    train-accurate retrain-accurate refine-accurate tune-accurate evaluate-accurate
    package-accurate train-values retrain-values tune-values evaluate-values package-values wheel
    convert-paper stance-ablation stance-plot values-ensemble values-encoders values-search
    small-stance small-values smoke-convert smoke-stance smoke-values gpu_id mirror precision
    accurate_precision training_precision smoke_steps seeds encoders small small_stance small_values
"""


def parsed(line):
    """A script line's command and its arguments. A line that its command can't read fails."""
    _, _, module, *words = shlex.split(line)
    group = typer.main.get_command(APPS[module])
    start = next(i for i, word in enumerate(words) if word in group.commands)
    group.make_context(module, words[: start + 1])
    context = group.commands[words[start]].make_context(words[start], words[start + 1 :])
    assert context.args == [], "Settings belong in a config."
    return words[start], context.params


def calls(command, names=STEPS):
    lines = [(STEPS[name], line) for name in names for line in STEPS[name]["script"]]
    return [(step, parsed(line)[1]) for step, line in lines if f"research {command} " in line]


def test_released_workflows_steps_and_variables_keep_their_names():
    assert set(RELEASED.split()) <= {*STEPS, *PROJECT["workflows"], *PROJECT["vars"]}


@pytest.mark.parametrize("name", sorted(STEPS.keys() - {"wheel"}))
def test_a_step_is_understood_by_its_command(name):
    for line in STEPS[name]["script"]:
        command, arguments = parsed(line)
        if command == "mix":
            read_mixture(ROOT / arguments["mixtures"], arguments["name"])
            assert str(arguments["output"]) in STEPS[name]["outputs"]


def test_a_training_step_declares_what_its_round_reads_and_writes():
    trained = calls("train")
    assert len(trained) > 3
    for step, given in trained:
        config = ROOT / given["config"]
        planned = plan_rounds(config, Path("training"), {})[given["only"] - 1]
        assert step["outputs"] == [planned.model.as_posix()]
        assert str(given["config"]) in step["deps"]
        assert not planned.previous or planned.previous.parent.as_posix() in step["deps"]
        corpus = planned.overrides.get("paths.train", "corpus/")
        assert any(dep.startswith(corpus) for dep in step["deps"])
        assert (given["training_precision"], given["budget"]) == ("bfloat16", 0.1)


def test_each_step_of_all_has_its_inputs_by_then():
    given = (path for name in ("assets", "configs") for path in (ROOT / name).rglob("*"))
    made = {"assets/data", *(path.relative_to(ROOT).as_posix() for path in given)}
    for name in PROJECT["workflows"]["all"]:
        assert set(STEPS[name].get("deps", [])) <= made, name
        made.update(STEPS[name].get("outputs", []))


@pytest.mark.parametrize("name", ["accurate", "fast", "values"])
def test_all_packages_the_last_round_that_it_trains(name):
    order = PROJECT["workflows"]["all"]
    before = order[: order.index(f"tune-{name}")]
    last = Path(calls("train", before)[-1][0]["outputs"][0])
    if blending := STEPS.get(f"blend-{name}"):
        assert blending["name"] in before and Path(blending["deps"][-1]) == last
        assert set(blending["deps"] + blending["outputs"]) <= set(blending["script"][0].split())
        last = Path(blending["outputs"][0])
    tuning, scoring, packing = (
        parsed(*STEPS[f"{verb}-{name}"]["script"])[1] for verb in ("tune", "evaluate", "package")
    )
    assert Path(tuning["model"]) == last
    assert tuning["output"] == scoring["model"] == packing["model"]
    assert Path(packing["output"]).name == name


@pytest.mark.parametrize("posix", [True, False], ids=["posix", "windows"])
@pytest.mark.parametrize("mirror", ["", "my copies"])
def test_the_mirror_arrives_as_given_on_every_system(posix, mirror, monkeypatch):
    project = load_project_config(ROOT, overrides={"vars.mirror": mirror})
    (line,) = next(step for step in project["commands"] if step["name"] == "fetch")["script"]
    given = []
    monkeypatch.setattr(steps, "fetch_assets", lambda *arguments: given.append(arguments[-1]))
    monkeypatch.chdir(ROOT)
    steps.app(shlex.split(line, posix=posix)[3:], standalone_mode=False)
    assert given == [Path(mirror) if mirror else None]

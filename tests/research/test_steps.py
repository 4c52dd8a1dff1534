import shlex
from pathlib import Path

import pytest
import typer
from spacy.util import load_config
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
SHIPPED = ["accurate", "fast", "values", "values-small", "reasons"]


def parsed(line):
    """A script line's command and its arguments. A line that its command can't read fails."""
    _, _, module, *words = shlex.split(line)
    group = typer.main.get_command(APPS[module])
    start = next(i for i, word in enumerate(words) if word in group.commands)
    group.make_context(module, words[: start + 1])
    context = group.commands[words[start]].make_context(words[start], words[start + 1 :])
    assert context.args == [], "Settings belong in a config."
    return words[start], context.params


def calls(name):
    """A step's arguments for each of its commands."""
    return dict(map(parsed, STEPS[name]["script"]))


@pytest.mark.parametrize("name", sorted(STEPS.keys() - {"wheel"}))
def test_a_step_is_understood_by_its_command(name):
    for line in STEPS[name]["script"]:
        command, arguments = parsed(line)
        if command in ("mix", "teach-posts"):
            read_mixture(ROOT / arguments["mixtures"], arguments["name"])
            assert str(arguments["output"]) in STEPS[name]["outputs"]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_training_step_declares_what_its_rounds_read(name):
    given, deps = calls(f"train-{name}")["train"], STEPS[f"train-{name}"]["deps"]
    assert str(given["config"]) in deps
    assert (given["training_precision"], given["budget"]) == ("bfloat16", 0.1)
    usual = load_config(ROOT / given["config"])["paths"]["train"]
    for planned in plan_rounds(ROOT / given["config"], Path("training"), {}):
        assert any(dep.startswith(planned.overrides.get("paths.train", usual)) for dep in deps)


def test_each_step_of_all_has_its_inputs_by_then():
    given = (path for name in ("assets", "configs") for path in (ROOT / name).rglob("*"))
    made = {"assets/data", *(path.relative_to(ROOT).as_posix() for path in given)}
    for name in PROJECT["workflows"]["all"]:
        assert set(STEPS[name].get("deps", [])) <= made, name
        made.update(STEPS[name].get("outputs", []))


@pytest.mark.parametrize("name", SHIPPED)
def test_all_packages_what_it_trained(name):
    config = calls(f"train-{name}")["train"]["config"]
    last = plan_rounds(ROOT / config, Path("training"), {})[-1].model
    assert last.as_posix() in STEPS[f"train-{name}"]["outputs"]
    assert f"package-{name}" in PROJECT["workflows"]["all"]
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

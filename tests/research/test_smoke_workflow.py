import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from weasel.cli.run import project_run

from research.packaging import package_model
from spacy_stance.errors import InputError

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "project.yml", folder)
    for name in ("research", "configs", "assets"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("data"))
    # The function behind `spacy project run`, which spares one start of Python.
    project_run(folder, "smoke", overrides={"vars.smoke_steps": 2})
    return folder


@pytest.mark.parametrize(("name", "pipe"), [("fast", "stance"), ("values", "values")])
def test_the_packaged_model_is_the_one_that_was_scored(project, name, pipe, monkeypatch):
    monkeypatch.chdir(project)
    report = srsly.read_json(f"smoke/{name}.json")
    packaged = spacy.blank("en").add_pipe(pipe).from_disk(f"smoke/trained/{name}")
    assert packaged.fingerprint == report["model"]
    (scores,) = report["corpora"].values()
    headline = scores.get("stance_macro_f") or scores["values_official_f"]
    assert f"| 48 | {headline:.3f} |" in Path(f"smoke/trained/{name}/README.md").read_text()


def test_a_card_never_gets_another_models_scores(project, monkeypatch):
    monkeypatch.chdir(project)
    with pytest.raises(InputError, match="another model"):
        package_model(
            *map(Path, ("smoke/fast-4/model-last", "smoke/fast.json", "assets/cards/fast.md", "x"))
        )

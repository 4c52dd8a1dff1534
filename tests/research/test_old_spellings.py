import os
import runpy
import subprocess
import sys

import pytest

from spacy_stance.cli import project

_ECHO = "import sys; print(__spec__.name, *sys.argv[1:]); sys.exit(3)"


@pytest.fixture
def checkout(tmp_path):
    """A stand-in for a checkout, whose commands print what they are given."""
    folder = tmp_path / "checkout"
    for name in ("research", "spacy_stance"):
        (folder / name).mkdir(parents=True)
    for name in ("__main__", "papers", "steps"):
        (folder / f"research/{name}.py").write_text(_ECHO)
    (folder / "research/__init__.py").touch()
    return folder


@pytest.mark.parametrize(
    ("old", "new"), [("project", "research.__main__"), ("papers", "research.papers")]
)
def test_an_old_spelling_runs_the_checkout_that_it_is_in(checkout, old, new):
    command = [sys.executable, "-P", "-m", f"spacy_stance.cli.{old}", "convert", "--data", "a"]
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (3, f"{new} convert --data a\n"), done.stderr


def test_an_editable_install_runs_its_own_checkout_anywhere(checkout, tmp_path, monkeypatch, capfd):
    (tmp_path / "research.py").write_text("print('the notes of someone else')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(project, "__file__", os.fspath(checkout / "spacy_stance/cli/project.py"))
    assert project.run_in_checkout("research", ["fetch"]) == 3
    assert capfd.readouterr().out == "research.__main__ fetch\n"


def test_a_wheel_says_that_a_checkout_is_needed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(project, "__file__", os.fspath(tmp_path / "spacy_stance/cli/project.py"))
    assert project.run_in_checkout("research", ["fetch"]) == 1
    assert "Run it in a checkout" in capsys.readouterr().err


def test_tune_needs_no_checkout(tiny_pipeline, corpus, tmp_path, monkeypatch):
    dev = [f"{corpus / name}-dev.spacy" for name in ("stance", "values")]
    monkeypatch.setattr(sys, "argv", ["project", "tune", str(tiny_pipeline), str(tmp_path), *dev])
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: pytest.fail("It was forwarded."))
    with pytest.raises(SystemExit) as stopped:
        runpy.run_path(project.__file__, run_name="__main__")
    assert stopped.value.code == 0
    assert (tmp_path / "stance/model.json").exists()

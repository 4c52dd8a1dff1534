import csv
import runpy
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_stance.analysis import predictor
from spacy_stance.cli.main import app

FakePredictor = runpy.run_path(str(Path(__file__).with_name("fake_predictor.py")))["FakePredictor"]


@pytest.fixture
def fake(monkeypatch):
    model = FakePredictor()
    monkeypatch.setattr(predictor, "load_predictor", lambda choice: model)
    return model


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in a scratch folder, check how it ended, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == int(fails), result.output
        return result.output

    return run


@pytest.fixture
def analyze(cli, fake):
    def run(*extra, file="in.csv", output="run", fails=False):
        return cli("analyze", file, "--target", "the toll", "-o", output, *extra, fails=fails)

    return run


@pytest.fixture
def write(tmp_path):
    def write_rows(rows, name="in.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    return write_rows


@pytest.fixture
def read(tmp_path):
    def read_rows(name="run/results.csv"):
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return read_rows


@pytest.fixture
def survey():
    """Make distinct comments. The fake misreads the quarter that say "dislike" as neutral."""

    def rows(count):
        verbs = ["support", "support", "oppose", "dislike"]
        return [["comment"], *([f"I {verbs[i % 4]} the toll on road {i}."] for i in range(count))]

    return rows


@pytest.fixture
def label_sheet(read, write):
    """Label a survey's sheet correctly, in mixed spellings, as far as row `upto`."""

    def fill(name="run/sample.csv", upto=None, skip=()):
        rows = read(name)
        for index, row in enumerate(rows[:upto]):
            words = ["Pro", "FOR", " favour"] if "support" in row["text"] else ["oppose", "Con"]
            row["label"] = "" if index in skip else words[index % len(words)]
        write([list(rows[0]), *(row.values() for row in rows)], name)

    return fill

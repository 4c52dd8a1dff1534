"""The commands behind project.yml: `python -m research.steps --help`."""

import json
import tempfile
from pathlib import Path
from typing import Any

import srsly
import typer
from spacy.cli._util import setup_gpu

from research.corpora import conversion
from research.corpora.mixture import Recipe
from spacy_stance.cli.terminal import with_plain_errors
from spacy_stance.workflows.project import (
    assets,
    evaluation,
    invented_data,
    packaging,
    teaching,
    tuning,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
DATA, WRITTEN, CORPUS = Path("assets/data"), Path("assets/written"), Path("corpus")


def _show(report: Any) -> None:
    typer.echo(json.dumps(report, indent=1))


def fetch(mirror: str = "", project: Path = Path("project.yml"), data: Path = DATA) -> None:
    """Download the data sets, or copy them from a mirror folder, and verify them."""
    listed: Any = srsly.read_yaml(project)
    assets.fetch_assets(listed["assets"], data, Path(mirror) if mirror else None)
    typer.echo(f"Verified {len(listed['assets'])} files.")


def convert(data: Path = DATA, written: Path = WRITTEN, corpus: Path = CORPUS) -> None:
    """Write the dev and test sets, and the values training set."""
    conversion.convert_stance_evaluation(data, written, corpus)
    conversion.convert_values(data, corpus)


def convert_consultations(
    data: Path = DATA, labels: Path = Path("assets/consultations"), corpus: Path = CORPUS
) -> None:
    """Write the dev sets of comments on proposals."""
    conversion.convert_consultation_dev(data, labels, corpus)


def mix(
    name: str,
    output: Path,
    recipes: Path = Path("configs/mixtures.yml"),
    data: Path = DATA,
    written: Path = WRITTEN,
) -> None:
    """Build a stance training mixture, and prove that it holds no dev or test text."""
    listed: Any = srsly.read_yaml(recipes)
    _show(conversion.convert_mixture(data, written, Recipe(**listed[name]), output))


def teach(
    teacher: Path,
    corpus: str,
    output: Path,
    pairs: int = 3000,
    precision: str = "auto",
    gpu_id: int = -1,
) -> None:
    """Have a teacher pipeline label single sentences of a training CORPUS, for distillation."""
    setup_gpu(gpu_id, silent=True)
    typer.echo(f"Labelled {teaching.teach(teacher, corpus, output, pairs, precision)} pairs.")


def tune(
    model: Path,
    output: Path,
    dev: list[str],
    half: bool = False,
    precision: str = "float32",
    gpu_id: int = -1,
) -> None:
    """Fit stance calibration or value thresholds on DEV corpora (FILE, or FILE@N for N docs)."""
    setup_gpu(gpu_id, silent=True)
    _show(tuning.tune(model, dev, output, half, precision))


def evaluate(
    model: Path, output: Path, corpora: list[str], precision: str = "float32", gpu_id: int = -1
) -> None:
    """Score a one-pipe pipeline on CORPORA (FILE, FILE@N, or a CSV: kind,text,target,stance)."""
    setup_gpu(gpu_id, silent=True)
    typer.echo(packaging.score_tables(evaluation.evaluate(model, corpora, output, precision)))


def package(model: Path, metrics: Path, notes: Path, output: Path) -> None:
    """Write a tuned pipe's weights and card into the package."""
    packaging.package(model, metrics, notes, output)


def invent(folder: Path) -> None:
    """Write invented data and tiny random base models, for the smoke workflow."""
    from research.tiny_models import write_random_bases

    invented_data.write_invented_data(folder / "data")
    write_random_bases(folder / "bases", invented_data.invented_texts())


def gpu_checks(gpu_id: int = 0, configs: Path = Path("configs"), tiny: bool = False) -> None:
    """Train both pipes in bfloat16 on random models, move them between devices, time them."""
    from research.device_checks import run_checks, speed_table

    with tempfile.TemporaryDirectory() as folder:
        findings = list(run_checks(Path(folder), configs, gpu_id, tiny))
        for finding, passed in findings:
            typer.echo(f"{'ok  ' if passed else 'FAIL'} {finding}")
        typer.echo(speed_table(Path(folder), configs, gpu_id, tiny))
    raise typer.Exit(0 if all(passed for _, passed in findings) else 1)


for command in (
    fetch,
    convert,
    convert_consultations,
    mix,
    teach,
    tune,
    evaluate,
    package,
    invent,
    gpu_checks,
):
    app.command()(with_plain_errors(command))

if __name__ == "__main__":
    app()

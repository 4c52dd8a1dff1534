"""The commands behind project.yml: `python -m research --help`."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from spacy.cli._util import parse_config_overrides, setup_gpu
from spacy.util import load_config

from research import blending, evaluation, packaging, rehearsal, rounds, teaching, values_teaching
from research.agreement import agreement_tables
from research.budget import budget_of, sample_for, shortened
from research.corpora import conversion
from research.corpora.implied_targets import draw_implied
from research.corpora.mixer import write_mixture
from research.corpora.mixture import read_mixture
from research.corpora.own_labels import OwnLabels
from research.corpora.questions import write_questions
from research.corpora.reason_docs import convert_reasons
from research.corpora.records import shuffled, write_docs
from research.fetching import fetch_assets
from spacy_stance.cli.terminal import with_plain_errors
from spacy_stance.errors import InputError
from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.pipeline.training.tuning import tune
from spacy_stance.presets import check_precision

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
ASSETS, DATA, CORPUS = Path("assets"), Path("assets/data"), Path("corpus")
MIXTURES, SMOKE = Path("configs/mixtures.yml"), Path("smoke")
_PAIRS = 3000

AssetsOption = Annotated[Path, typer.Option(help="The folder of the project's own labels.")]
StudentOption = Annotated[
    Path | None, typer.Option(help="The student's config, with the settings for its teacher.")
]


def fetch(mirror: str = "", project: Path = Path("project.yml"), data: Path = DATA) -> None:
    """Download the data sets, or copy them from a mirror folder, and verify them."""
    listed: Any = srsly.read_yaml(project)
    # On Windows, `spacy project run` passes the quotes of project.yml along.
    mirror = mirror.strip('"')
    fetch_assets(listed["assets"], data, Path(mirror) if mirror else None)
    typer.echo(f"Verified {len(listed['assets'])} files.")


def convert(data: Path = DATA, assets: AssetsOption = ASSETS, corpus: Path = CORPUS) -> None:
    """Write the dev and test sets, and the training sets of values and reasons."""
    own = OwnLabels.inside(assets)
    conversion.convert_stance_evaluation(data, own, corpus)
    conversion.convert_values(data, corpus)
    conversion.convert_written_replies(own, corpus)
    convert_reasons(data, assets, corpus)
    if (data / "comments").exists():
        conversion.convert_real_replies(data, own, corpus)
        conversion.convert_proposal_sets(data, corpus)
    else:
        typer.echo(f"{data} has no real comments, so their dev sets are left out.")


def mix(
    name: str,
    output: Path,
    mixtures: Path = MIXTURES,
    data: Path = DATA,
    assets: AssetsOption = ASSETS,
) -> None:
    """Build a stance training mixture, and prove that it holds no dev or test text."""
    counts = write_mixture(data, OwnLabels.inside(assets), read_mixture(mixtures, name), output)
    typer.echo(json.dumps(counts, indent=1))


def ask(
    name: str,
    output: Path,
    mixtures: Path = MIXTURES,
    data: Path = DATA,
    assets: AssetsOption = ASSETS,
) -> None:
    """Draw short texts and targets for a teacher, and prove that none is a dev or test text."""
    counts = write_questions(data, OwnLabels.inside(assets), read_mixture(mixtures, name), output)
    typer.echo(json.dumps(counts, indent=1))


def train(
    context: typer.Context,
    config: Path,
    only: Annotated[int | None, typer.Option("--round", help="Default: all, in order.")] = None,
    output: Path = Path("training"),
    training_precision: Annotated[str | None, typer.Option(help="Default: the config's.")] = None,
    budget: Annotated[float, typer.Option(help="The share of each round's steps.")] = 1.0,
    gpu_id: int = -1,
) -> None:
    """Train the rounds of CONFIG; run it again to resume. Other options override the config."""
    if training_precision:
        check_precision(training_precision)
    changes = parse_config_overrides(context.args)
    planned = rounds.plan_rounds(config, output, changes, training_precision, budget)
    if only is not None and not 1 <= only <= len(planned):
        raise InputError(f"{config} has rounds 1 to {len(planned)}, and no round {only}.")
    for one in planned if only is None else [planned[only - 1]]:
        rounds.train_round(config, one, gpu_id)


def train_headings(
    output: Path,
    data: Path = DATA,
    assets: AssetsOption = ASSETS,
    training_precision: str = "auto",
    budget: Annotated[float, typer.Option(help="The share of the groups.")] = 1.0,
) -> None:
    """Train the writer of headings, on the CPU, and save its adapter in OUTPUT."""
    from research.headings import train_passes

    train_passes(data, assets, output, training_precision, budget)


def package_headings(model: Path, notes: Path, output: Path) -> None:
    """Write the writer's weights and card into the package, unless its training was shortened."""
    checkpoint = Checkpoint.read(model)
    if checkpoint.fitted.get("budget", 1) < 1:
        typer.echo(f"The training of {model} was shortened, so {output} is left as it is.")
        return
    checkpoint.write(output)
    card = notes.read_text(encoding="utf-8").format(**checkpoint.settings, sha256=checkpoint.sha256)
    (output / "README.md").write_text(card, encoding="utf-8")


def refit_replies(model: Path, data: Path = DATA, assets: AssetsOption = ASSETS) -> None:
    """Fit the heads for what needs a reply again, in the saved pipeline MODEL."""
    from research.reply_heads import refit

    refit(model, data, assets)


def fit_matcher(
    config: Path, data: Path = DATA, assets: AssetsOption = ASSETS, gpu_id: int = -1
) -> None:
    """Train a trial model without the dev subjects, and print the weights for matching.py."""
    from research.corpora.dev_codebooks import coded_by_people, model_labelled
    from research.matcher_weights import TRIAL_SCHEDULE, fit_weights, pairs_of
    from spacy_stance.reasons.reader import load_reader

    changes = {"paths.train": str(CORPUS / "reasons-trial.spacy"), **TRIAL_SCHEDULE}
    (trial,) = rounds.plan_rounds(config, Path("training/trial"), changes)
    rounds.train_round(config, trial, gpu_id)
    reader, dev = load_reader(trial.model), [*coded_by_people(data), *model_labelled(data, assets)]
    typer.echo(json.dumps(fit_weights([one for own in dev for one in pairs_of(reader, own)])))


def blend(
    earlier: Path,
    later: Path,
    output: Path,
    share: Annotated[float, typer.Option(min=0, max=1, help="1 is LATER as it is.")] = 0.5,
) -> None:
    """Save the pipeline LATER with only a share of its change from EARLIER, its start."""
    blending.blend(earlier, later, output, share)


def _calibrated(teacher: Path, settings: dict[str, Any], precision: str) -> Path:
    if not (dev := settings.get("calibrate_on")):
        return teacher
    tune(teacher, dev, tuned := teacher.with_name("tuned"), True, precision)
    return tuned


def teach(
    teacher: Path,
    corpus: str,
    output: Path,
    pairs: Annotated[int | None, typer.Option(min=1, help=f"Default: {_PAIRS}.")] = None,
    config: StudentOption = None,
    precision: str = "auto",
    gpu_id: int = -1,
) -> None:
    """Have a teacher pipeline label single sentences of a training CORPUS, for distillation."""
    setup_gpu(gpu_id, silent=True)
    settings = load_config(config).get("teaching", {}) if config else {}
    teacher = _calibrated(teacher, settings, precision)
    pairs = pairs or shortened(settings.get("pairs", _PAIRS), budget_of(teacher))
    count = teaching.label_sentences(teacher, corpus, output, pairs, precision)
    typer.echo(f"Labelled {count} pairs.")


def answer(
    teacher: Path,
    questions: str,
    output: Path,
    config: StudentOption = None,
    precision: str = "auto",
    gpu_id: int = -1,
) -> None:
    """Have a teacher pipeline label the QUESTIONS that `ask` drew, for distillation."""
    setup_gpu(gpu_id, silent=True)
    settings = load_config(config).get("answering", {}) if config else {}
    teacher = _calibrated(teacher, settings, precision)
    count = teaching.answer_questions(teacher, sample_for(teacher, questions), output, precision)
    typer.echo(f"Labelled {count} pairs.")


def teach_posts(
    name: str,
    output: Path,
    mixtures: Path = MIXTURES,
    data: Path = DATA,
    assets: AssetsOption = ASSETS,
    precision: str = "auto",
    budget: Annotated[float, typer.Option(help="The share of the posts.")] = 1.0,
) -> None:
    """Have a large DeBERTa label posts toward targets that they don't name, on the CPU."""
    from research.nli_teacher import NliTeacher

    pairs = shuffled(draw_implied(data, OwnLabels.inside(assets), read_mixture(mixtures, name)))
    records = NliTeacher().eval().label(pairs[: shortened(len(pairs), budget)], precision)
    write_docs(records, output)
    typer.echo(f"Labelled {len(records)} pairs.")


def teach_values(
    teachers: list[Path],
    output: Path,
    beside: Annotated[Path, typer.Option(help="A corpus to copy into OUTPUT's folder.")],
    data: Path = DATA,
    assets: AssetsOption = ASSETS,
    precision: str = "auto",
    gpu_id: int = -1,
) -> None:
    """Have one or more values pipelines label arguments and comments, for distillation."""
    setup_gpu(gpu_id, silent=True)
    own = OwnLabels.inside(assets)
    count = values_teaching.teach_values(teachers, data, own, output, precision)
    shutil.copy(beside, output.parent)
    typer.echo(f"Labelled {count} texts.")


def evaluate(
    model: Path, output: Path, corpora: list[str], precision: str = "float32", gpu_id: int = -1
) -> None:
    """Score a one-pipe pipeline on CORPORA (FILE, FILE@N, or a CSV: kind,text,target,stance)."""
    setup_gpu(gpu_id, silent=True)
    corpora = [sample_for(model, corpus) for corpus in corpora]
    typer.echo(packaging.score_tables(evaluation.score_model(model, corpora, output, precision)))


def package(model: Path, metrics: Path, notes: Path, output: Path) -> None:
    """Write a tuned pipe's weights and card into the package, unless its training was shortened."""
    if budget_of(model) < 1:
        typer.echo(f"The training of {model} was shortened, so {output} is left as it is.")
        output = model.with_name("packaged")
    packaging.package_model(model, metrics, notes, output)


def agreement(assets: AssetsOption = ASSETS) -> None:
    """Print how far the two model labellings of the real comments agree."""
    typer.echo(agreement_tables(OwnLabels.inside(assets).consultations))


def smoke(folder: Path = SMOKE, steps: int = 30, gpu_id: int = -1) -> None:
    """Train, tune, score and package a tiny model of each kind, on invented data."""
    rehearsal.write_inputs(folder)
    convert(folder / "data", corpus=folder)
    mix("smoke", folder / "stance-train.spacy", data=folder / "data")
    for preset in rehearsal.PRESETS:
        typer.echo(packaging.score_tables(rehearsal.rehearse(preset, folder, steps, gpu_id)))


def gpu_checks(gpu_id: int = 0, configs: Path = Path("configs"), tiny: bool = False) -> None:
    """Train both pipes in bfloat16 on random models, move them between devices, time them."""
    from research.device_checks import run_checks, speed_table

    with tempfile.TemporaryDirectory() as folder:
        findings = []
        for finding, passed in run_checks(Path(folder), configs, gpu_id, tiny):
            findings.append((finding, passed))
            typer.echo(f"{'ok  ' if passed else 'FAIL'} {finding}")
        typer.echo(speed_table(Path(folder), configs, gpu_id, tiny))
    raise typer.Exit(0 if all(passed for _, passed in findings) else 1)


_OVERRIDABLE = {"allow_extra_args": True, "ignore_unknown_options": True}
for command in (
    fetch,
    convert,
    mix,
    ask,
    train,
    train_headings,
    package_headings,
    refit_replies,
    fit_matcher,
    blend,
    teach,
    answer,
    teach_values,
    teach_posts,
    evaluate,
    package,
    agreement,
    smoke,
    gpu_checks,
):
    settings = _OVERRIDABLE if command is train else None
    app.command(context_settings=settings)(with_plain_errors(command))

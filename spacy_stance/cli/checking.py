"""`sample`, `evaluate`, `estimate` and `adapt`: the commands that work with people's labels."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_stance.cli import options
from spacy_stance.cli.terminal import progress_bar, say
from spacy_stance.errors import InputError


def sample(
    run: options.RunFolder,
    size: Annotated[int, Option("--size", "-n", min=1, help="Texts for each target.")] = 300,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv or .xlsx. [default: RUN/sample.csv]")
    ] = None,
) -> None:
    """Write a random sample for people to label, without the model's answers."""
    from spacy_stance.analysis.sample import SHEET_FILE, write_sample
    from spacy_stance.run.folder import load_run

    path = output or run / SHEET_FILE
    rows, unlabelled = write_sample(load_run(run), size, path)
    say(f"Wrote {path}: {rows:,} texts, {unlabelled:,} to label.")
    say("From the top down, write favor, against or neutral under 'label', and skip none.")
    say(f"Then run `spacy-stance estimate` on {run}" + (" with --labels." if output else "."))


def evaluate(
    source: Annotated[Path, Argument(help="A run folder, or any file of labelled comments.")],
    labels: options.Labels = None,
    target: options.Targets = None,
    target_column: options.TargetColumn = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    preset: options.Preset = None,
    model: options.Model = None,
) -> None:
    """Measure how well the model agrees with people's labels."""
    from spacy_stance.analysis.evaluate import evaluate_file, evaluate_run
    from spacy_stance.analysis.predictor import ModelChoice
    from spacy_stance.cli import summaries
    from spacy_stance.tables.comments import Source

    if source.is_dir() and (preset or model):
        raise InputError("A run has its own scores. To try another model, name the labelled file.")
    if labels and not source.is_dir():
        raise InputError(f"--labels goes with a run folder, and {source} is not one.")
    path = _sheet_of(source, labels) if source.is_dir() else source
    file = Source(
        path, tuple(target or ()), target_column, text_column, sheet=sheet, encoding=encoding
    )
    if source.is_dir():
        evaluation = evaluate_run(source, file, label_column)
    else:
        choice = ModelChoice(preset, model, values=False, evidence=False)
        with progress_bar("Scoring", " texts") as progress:
            evaluation = evaluate_file(file, label_column, choice, progress)
    summaries.say_evaluation(evaluation)


def estimate(run: options.RunFolder, labels: options.Labels = None) -> None:
    """Correct a run's shares with its labelled sample, and update the report."""
    from spacy_stance.analysis.estimate import estimate
    from spacy_stance.cli import summaries
    from spacy_stance.run.folder import REPORT_FILE, load_run

    summaries.say_corrections(estimate(load_run(run), _sheet_of(run, labels)))
    say(f"\n{run / REPORT_FILE} now leads with these shares.")


def adapt(
    file: Annotated[Path, Argument(help="A file of labelled comments, such as a run's sheet.")],
    output: Annotated[Path, Option("--output", "-o", help="A new folder for the pipeline.")],
    target: options.Targets = None,
    target_column: options.TargetColumn = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    preset: options.Preset = None,
    model: options.Model = None,
    no_values: options.NoValues = False,
) -> None:
    """Fine-tune the stance model on a few hundred labelled comments."""
    from spacy_stance.analysis.adapt import adapt
    from spacy_stance.analysis.predictor import ModelChoice
    from spacy_stance.cli import summaries
    from spacy_stance.tables.comments import Source

    source = Source(
        file, tuple(target or ()), target_column, text_column, sheet=sheet, encoding=encoding
    )
    choice = ModelChoice(preset, model, values=not no_values)
    with progress_bar("Training", " steps") as progress:
        adaptation = adapt(source, label_column, choice, output, progress=progress)
    summaries.say_adaptation(adaptation)
    say(f"Saved {output}, for `analyze --model` and `spacy.load`.")


def _sheet_of(run: Path, labels: Path | None) -> Path:
    from spacy_stance.analysis.sample import SHEET_FILE

    if labels is None and not (run / SHEET_FILE).exists():
        raise InputError(
            f"{run} has no {SHEET_FILE}. Write one with `spacy-stance sample`, "
            "or name your sheet with --labels."
        )
    return labels or run / SHEET_FILE

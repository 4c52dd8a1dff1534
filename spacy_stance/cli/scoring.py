"""`inspect` and `analyze`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from spacy_stance.cli import options
from spacy_stance.cli.terminal import progress_bar, say
from spacy_stance.errors import InputError


class AnalyzeCommand(TyperCommand):
    """Typer has no option whose value may be left out, so a bare --ray is given its default."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            "--ray=local" if word == "--ray" and following.startswith("-") else word
            for word, following in zip(args, [*args[1:], "-"], strict=False)
        ]
        return super().parse_args(ctx, filled)


def inspect(
    file: options.File,
    target: options.Targets = None,
    target_column: options.TargetColumn = None,
    text_column: options.TextColumn = None,
    weight_column: options.WeightColumn = None,
    attachments: options.Attachments = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
) -> None:
    """Show how a file is understood and how long it will take. Loads no model."""
    from spacy_stance.cli import summaries
    from spacy_stance.tables.comments import Source, read_comments

    # The forecast needs some target to count.
    targets = tuple(target or (() if target_column else ["any target"]))
    source = Source(
        file, targets, target_column, text_column, weight_column, (), attachments, sheet, encoding
    )
    intake = read_comments(source)
    summaries.say_intake(intake)
    summaries.say_forecast(intake)


def analyze(
    file: options.File,
    output: Annotated[Path, Option("--output", "-o", help="The run folder to write or resume.")],
    target: options.Targets = None,
    target_column: options.TargetColumn = None,
    text_column: options.TextColumn = None,
    weight_column: options.WeightColumn = None,
    by: Annotated[
        list[str] | None, Option(metavar="<str>", help="A column to break the shares down by.")
    ] = None,
    attachments: options.Attachments = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    preset: options.Preset = None,
    model: options.Model = None,
    no_values: options.NoValues = False,
    no_evidence: Annotated[bool, Option("--no-evidence", help="Skip the evidence.")] = False,
    xlsx: Annotated[bool, Option("--xlsx", help="Also write results.xlsx.")] = False,
    parquet: Annotated[bool, Option("--parquet", help="Also write results.parquet.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a run made with other settings or comments.")
    ] = False,
    ray: Annotated[
        str | None,
        Option(metavar="[ADDRESS]", help="Score a folder of shards with Ray, locally by default."),
    ] = None,
    actors: Annotated[int | None, Option(min=1, help="With --ray: how many pipelines.")] = None,
    precision: Annotated[
        str | None, Option(help="float32 is slower, and reproducible on other machines.")
    ] = None,
) -> None:
    """Score comments, and write results.csv and report.html. --target and --by can repeat."""
    from spacy_stance.analysis.predictor import ModelChoice
    from spacy_stance.analysis.scoring import analyze
    from spacy_stance.cli import summaries
    from spacy_stance.run.folder import REPORT_FILE
    from spacy_stance.tables.comments import Source, read_comments

    choice = ModelChoice(preset, model, not no_values, not no_evidence, precision)
    source = Source(
        file,
        targets=tuple(target or ()),
        target_column=target_column,
        text_column=text_column,
        weight_column=weight_column,
        by=tuple(by or ()),
        attachments=attachments,
        sheet=sheet,
        encoding=encoding,
    )
    if ray is not None:
        if by or attachments or sheet or xlsx:
            raise InputError("--by, --attachments, --sheet and --xlsx don't go with --ray.")
        from spacy_stance.analysis.shards.job import analyze_shards

        with progress_bar("Scoring", " rows") as progress:
            counts = analyze_shards(
                source,
                output,
                choice,
                address=ray,
                actors=actors,
                overwrite=overwrite,
                progress=progress,
            )
        summaries.say_statuses(counts)
        say(f"\nWrote {output / 'results'}.")
        return
    if actors:
        raise InputError("--actors goes with --ray.")
    intake = read_comments(source)
    summaries.say_intake(intake)
    with progress_bar("Scoring", " texts") as progress:
        run = analyze(
            intake,
            output,
            choice,
            xlsx=xlsx,
            parquet=parquet,
            overwrite=overwrite,
            progress=progress,
        )
    summaries.say_raw_shares(run)
    say(f"\nWrote {output / 'results.csv'} and {output / REPORT_FILE}.")

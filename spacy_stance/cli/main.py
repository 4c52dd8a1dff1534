"""The command and its subcommands. Each imports its work when it runs, so --help is quick."""

import typer

from spacy_stance.about import __version__
from spacy_stance.cli import checking, reading, scoring, tuning
from spacy_stance.cli.terminal import with_plain_errors

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(__version__)
        raise typer.Exit


@app.callback()
def main(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Find how many comments support a proposal, why, and how sure that is."""


for command in (
    scoring.inspect,
    scoring.analyze,
    reading.review,
    reading.report,
    checking.sample,
    checking.learn,
    checking.evaluate,
    checking.estimate,
    checking.adapt,
    tuning.tune,
):
    kind = scoring.AnalyzeCommand if command is scoring.analyze else None
    app.command(cls=kind)(with_plain_errors(command))

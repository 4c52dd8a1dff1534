"""The papers' experiments: `python -m research.papers --help`.

Options that a command doesn't know are config overrides for all of its runs, as in
`spacy train`: `--components.stance.model.lora_rank 16`.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from spacy.cli._util import parse_config_overrides, setup_gpu

from research.corpora.conversion import convert_for_papers
from research.experiments import frozen_states, stance_ablation, values_ensemble, wikipedia_leak
from research.experiments.series import Series
from research.experiments.value_models import table_6
from spacy_stance.cli.terminal import with_plain_errors
from spacy_stance.errors import InputError
from spacy_stance.tables.extras import import_extra

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
LabelsOption = Annotated[list[str] | None, typer.Option("--label", help="Default: all of Table 6.")]
_CLASSIFIER_BASE = "google-bert/bert-base-uncased"
_WIKIPEDIA_FILE = {
    "@misc": "spacy-stance.Descriptions.v1",
    "path": "assets/data/wikipedia/wiki-vast.csv",
    "max_sentences": 3,
}


@app.callback()
def places(
    context: typer.Context,
    output: Path = Path("training/paper"),
    corpus: Path = Path("corpus"),
    configs: Path = Path("configs/paper"),
    gpu_id: int = -1,
    scored_docs: Annotated[int, typer.Option(min=0, help="Score on a sample; 0 is all.")] = 0,
    budget: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="A YAML file of config overrides. A later one wins."),
    ] = None,
    states: Annotated[
        Path | None, typer.Option(help="A folder in which to keep the frozen layers' states.")
    ] = None,
) -> None:
    """Rerun the papers' experiments. Options that a command doesn't know override its configs."""
    setup_gpu(gpu_id, silent=True)
    if states:
        context.with_resource(frozen_states.kept_in(states))
    budgets: list[Any] = [srsly.read_yaml(file) for file in budget or ()]
    changes = {key: value for own in budgets for key, value in own.items()}
    context.obj = Series(configs, corpus, output, changes, gpu_id, scored_docs)


def _series(context: typer.Context) -> Series:
    return replace(context.obj, changes=context.obj.changes | parse_config_overrides(context.args))


def _chosen(asked: list[str] | None, known: list[str], what: str) -> list[str]:
    if unknown := set(asked or ()) - set(known):
        raise InputError(f"Unknown {what} {sorted(unknown)}. Choose from {known}.")
    return asked or known


def _report(series: Series, name: str, table: str) -> None:
    (series.output / f"{name}.md").write_text(f"{table}\n", encoding="utf-8")
    typer.echo(table)


def convert(context: typer.Context, data: Path = Path("assets/data")) -> None:
    """Write the papers' own training splits."""
    convert_for_papers(data, _series(context).corpus)


def ablation(
    context: typer.Context,
    variant: Annotated[list[str] | None, typer.Option(help="Default: all.")] = None,
    seeds: int = 5,
    knowledge: Annotated[str, typer.Option(help="A source's config, as JSON.")] = json.dumps(
        _WIKIPEDIA_FILE
    ),
    classifier_base: str = _CLASSIFIER_BASE,
) -> None:
    """Tables 3 and 4 of the stance paper."""
    series, variants = (
        _series(context),
        _chosen(variant, list(stance_ablation.VARIANTS), "variants"),
    )
    table = stance_ablation.run_ablation(
        series, variants, range(seeds), json.loads(knowledge), classifier_base
    )
    _report(series, "stance-ablation", table)


def lookups(context: typer.Context, data: Path = Path("assets/data")) -> None:
    """Wikipedia by the target and by the comment's old topic, on the rows that it covers."""
    series = _series(context)
    _report(series, "lookups", wikipedia_leak.compare_lookups(series, data))


def leak_ceiling(context: typer.Context, model: Path | None = None) -> None:
    """The most that the leak could add on VAST's test set, for a pipeline or else for `fast`."""
    nlp = spacy.load(model) if model else spacy.blank("en")
    if not model:
        nlp.add_pipe("stance", config={"preset": "fast"})
    typer.echo(wikipedia_leak.most_to_gain(nlp, _series(context).scored_part("vast-test")))


def plot(context: typer.Context, variant: str = "unlikelihood", seed: int = 0) -> None:
    """Figure 2 of the stance paper, from the ablation's models."""
    _plot(_series(context), variant, seed)


def _plot(series: Series, variant: str, seed: int) -> None:
    for module in ("matplotlib", "sklearn"):
        import_extra(module, "paper")
    from research.experiments.representations import plot_representations

    models = [series.output / f"{name}-{seed}/model-best" for name in (variant, "classifier")]
    plot_representations(models, series.scored_part("vast-dev"), series.output / "tsne.png")


def ensemble(context: typer.Context, labels: LabelsOption = None, on: str = "values-test") -> None:
    """Table 4 of the values paper: 40 models and their vote, the baselines, and run files."""
    series = _series(context)
    chosen = _chosen(labels, list(table_6(series)), "labels")
    _report(series, f"{on}-categories", values_ensemble.run_ensemble(series, chosen, on))


def encoders(
    context: typer.Context,
    encoder: Annotated[list[str], typer.Option()],
    labels: LabelsOption = None,
) -> None:
    """Table 5 of the values paper: encoders with and without task adaptation."""
    series = _series(context)
    chosen = _chosen(labels, list(table_6(series)), "labels")
    _report(series, "encoders", values_ensemble.compare_encoders(series, encoder, chosen))


def search(
    context: typer.Context,
    labels: LabelsOption = None,
    sampling: str = "all",
    trials: int = 30,
) -> None:
    """Search Table 3's space with Optuna; prints rows in the form of Table 6."""
    import_extra("optuna", "paper")
    from research.experiments import values_search

    series = _series(context)
    for label in _chosen(labels, list(table_6(series)), "labels"):
        study = values_search.run_study(series, label, sampling, trials)
        scores = sorted(trial.value for trial in study.trials if trial.value is not None)
        typer.echo(f"Dev F1 of the trials: {', '.join(f'{score:.3f}' for score in scores)}")
        typer.echo(json.dumps([label, *study.best_params.values()]))


def _small(series: Series, paper: str) -> dict[str, Any]:
    budgets: Any = srsly.read_yaml(series.configs / "small.yml")
    return budgets[paper]


def small_stance(context: typer.Context) -> None:
    """The stance ablation and its plot, at the budget of small.yml."""
    series = _series(context)
    budget = _small(series, "stance")
    for group in budget["groups"]:
        small = series.within(budget["scored_docs"], budget["shared"] | group["overrides"])
        table = stance_ablation.run_ablation(
            small, group["variants"], [0], _WIKIPEDIA_FILE, _CLASSIFIER_BASE
        )
    _report(small, "stance-ablation", table)
    _plot(small, "unlikelihood", 0)


def small_values(context: typer.Context) -> None:
    """The values paper's comparisons for a few labels, at the budget of small.yml."""
    series = _series(context)
    budget, corpus = _small(series, "values"), "paper-values-validation"
    small, labels = series.within(budget["scored_docs"], budget["overrides"]), budget["labels"]
    _report(small, f"{corpus}-categories", values_ensemble.run_ensemble(small, labels, corpus))
    base = small.config("values")["components"]["values"]["model"]["base"]
    _report(small, "encoders", values_ensemble.compare_encoders(small, [base], labels))


def run_file(model: Path, corpus: str, output: Path) -> None:
    """Write a pipeline's official ValueEval run file, and print its per-category table."""
    typer.echo(values_ensemble.run_file_for(model, corpus, output))


for command in (ablation, lookups, ensemble, encoders, search, small_stance, small_values):
    overridable = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=overridable)(with_plain_errors(command))
for plain_command in (convert, leak_ceiling, plot, run_file):
    app.command()(with_plain_errors(plain_command))

if __name__ == "__main__":
    app()

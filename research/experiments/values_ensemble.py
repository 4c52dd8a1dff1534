"""The values paper's system and baselines: Tables 4 and 5, and official run files."""

import csv
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
import torch
from scipy.special import logit
from spacy.tokens import Doc
from spacy.training import Example

from research.experiments.series import Series
from research.experiments.value_models import (
    all_label_settings,
    folder_name,
    table_6,
    train_value_model,
)
from research.packaging import markdown_table
from spacy_stance.models.values.voting import vote_margin
from spacy_stance.pipeline import extensions
from spacy_stance.pipeline.training.readers import read_examples
from spacy_stance.stats import thresholds
from spacy_stance.stats.bootstrap import bootstrap_rows
from spacy_stance.stats.metrics import label_scores, multilabel_scores

_DEV = "paper-values-dev"
_SAMPLINGS = ("all", "down")
_COMPARISONS = (("vote", "no-sampling"), ("no-sampling", "multi-label"))
_GAIN = "Gain in official F1 (95%)"


def _read(model: Path, corpora: Sequence[str]) -> list[list[Doc]]:
    """Only this one encoder is in memory meanwhile."""
    nlp = spacy.load(model)
    return [list(nlp.pipe(eg.predicted for eg in read_examples(nlp, one))) for one in corpora]


def _log_odds(series: Series, model: Path, corpus: str, labels: Sequence[str]) -> list[np.ndarray]:
    """Per (argument, label), on the dev set and on `corpus`. They are kept beside the model."""
    records = {name: series.record(model, "log-odds", name) for name in (_DEV, corpus)}
    if missing := [name for name, record in records.items() if not record.exists()]:
        read = _read(model, list(map(series.scored_part, missing)))
        for name, docs in zip(missing, read, strict=True):
            odds = {k: logit([doc.cats[k] for doc in docs]).tolist() for k in docs[0].cats}
            records[name].write_text(json.dumps(odds), encoding="utf-8")
    kept = (json.loads(records[name].read_bytes()) for name in (_DEV, corpus))
    return [np.array([own[label] for label in labels]).T for own in kept]


def _decided(
    series: Series, model: Path, corpus: str, labels: Sequence[str], dev_gold: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Yes or no on `corpus`, at each label's best threshold on the dev set; and its F1 there."""
    dev, scored = _log_odds(series, model, corpus, labels)
    cuts = thresholds.per_label(dev, dev_gold, dev_gold.mean(axis=0))
    return scored > cuts, label_scores(dev_gold, dev > cuts)[2]


def _gold_of(series: Series, corpus: str, labels: Sequence[str]) -> np.ndarray:
    return _gold(read_examples(spacy.blank("en"), series.scored_part(corpus)), labels)


def _gold(examples: Sequence[Example], labels: Sequence[str]) -> np.ndarray:
    return np.array([[eg.reference.cats[label] > 0.5 for label in labels] for eg in examples])


def majority(sets: Sequence[np.ndarray]) -> np.ndarray:
    """Yes where most of the sets of predictions say yes."""
    votes = torch.tensor(np.stack(sets, axis=1)).double() - 0.5
    return (vote_margin(votes, torch.tensor(0.5)) > 0).numpy()


def one_versus_all(
    series: Series, labels: Sequence[str], corpus: str, sampling: str, adapted: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """One set of per-label models: their predictions on `corpus`, and each one's dev F1."""
    settings, dev_gold, decided = table_6(series), _gold_of(series, _DEV, labels), []
    for column, label in enumerate(labels):
        name = f"{folder_name(label)}-{sampling}{'' if adapted else '-unadapted'}"
        model = train_value_model(
            series, name, settings[label], labels=[label], sampling=sampling, adapted=adapted
        )
        decided.append(_decided(series, model, corpus, [label], dev_gold[:, [column]]))
    columns, dev_f1 = zip(*decided, strict=True)
    return np.hstack(columns), np.hstack(dev_f1)


def run_ensemble(series: Series, labels: Sequence[str], corpus: str) -> str:
    """Writes a run file per system, and returns their per-category table and differences."""
    (plain, plain_f1), (down, down_f1) = (
        one_versus_all(series, labels, corpus, s) for s in _SAMPLINGS
    )
    # The third set repeats one of the other two for each label, and so decides the vote.
    best = np.where(down_f1 > plain_f1, down, plain)
    single = train_value_model(series, "multi-label", all_label_settings(series), labels=None)
    systems = {
        "all-ones": np.ones_like(plain),
        "multi-label": _decided(series, single, corpus, labels, _gold_of(series, _DEV, labels))[0],
        "no-sampling": plain,
        "down-sampled": down,
        "vote": majority([plain, down, best]),
    }
    examples = read_examples(spacy.blank("en"), series.scored_part(corpus))
    for name, table in systems.items():
        write_run_file(series.output / f"{corpus}-{name}.tsv", examples, labels, table)
    gold = _gold(examples, labels)
    gains = [
        [f"{ours} over {theirs}", _gain(gold, systems[ours], systems[theirs])]
        for ours, theirs in _COMPARISONS
    ]
    comparisons = markdown_table(["Comparison", _GAIN], gains)
    return f"{category_table(gold, labels, systems)}\n\n{comparisons}"


def _gain(gold: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> str:
    def score(table: np.ndarray, rows: np.ndarray) -> float:
        return multilabel_scores(gold[rows], table[rows])["official_f1"]

    gain = bootstrap_rows(np.arange(len(gold)), lambda r: score(ours, r) - score(theirs, r))
    return "{:+.3f} ({:+.3f} to {:+.3f})".format(*gain)


def _with_encoder(series: Series, encoder: str) -> Series:
    """The config's own encoder keeps the folder, and so shares the ensemble's models."""
    if encoder == series.config("values")["components"]["values"]["model"]["base"]:
        return series
    base = {"components.values.model.base": encoder, "components.values.model.revision": None}
    output = series.output / folder_name(encoder)
    return replace(series, output=output, changes={**series.changes, **base})


def compare_encoders(series: Series, encoders: Sequence[str], labels: Sequence[str]) -> str:
    """Table 5: each encoder with and without task adaptation, on the validation split."""
    corpus, rows = "paper-values-validation", []
    gold = _gold_of(series, corpus, labels)
    for encoder in encoders:
        own = _with_encoder(series, encoder)
        plain, adapted = (one_versus_all(own, labels, corpus, "all", a)[0] for a in (False, True))
        for answer, table, gain in (
            ("no", plain, ""),
            ("yes", adapted, _gain(gold, adapted, plain)),
        ):
            scores = multilabel_scores(gold, table)
            rows.append([encoder, answer, scores["official_f1"], scores["mean_f1"], gain])
    return markdown_table(["Encoder", "Task-adapted", "Official F1", "Mean of F1s", _GAIN], rows)


def category_table(gold: np.ndarray, labels: Sequence[str], systems: dict[str, np.ndarray]) -> str:
    """Table 4: each system's F1, overall and per label."""
    overall = [multilabel_scores(gold, table) for table in systems.values()]
    per_label = np.array([label_scores(gold, table)[2] for table in systems.values()]).T.tolist()
    return markdown_table(
        ["F1", *systems],
        [
            ["All (official)", *(scores["official_f1"] for scores in overall)],
            ["All (mean of F1s)", *(scores["mean_f1"] for scores in overall)],
            *([label, *scores] for label, scores in zip(labels, per_label, strict=True)),
        ],
    )


def write_run_file(
    path: Path, examples: Sequence[Example], labels: Sequence[str], table: np.ndarray
) -> None:
    """Writes predictions in ValueEval's official format."""
    ids = [extensions.read(example.reference, "argument_id") for example in examples]
    rows = ([key, *cells] for key, cells in zip(ids, table.astype(int).tolist(), strict=True))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(
            [["Argument ID", *labels], *rows]
        )


def run_file_for(model: Path, corpus: str, output: Path) -> str:
    """The run file of any pipeline with a values pipe, and its table beside all-ones."""
    examples = read_examples(spacy.blank("en"), corpus)
    labels = list(examples[0].reference.cats)
    (docs,) = _read(model, [corpus])
    table = np.array([[label in doc._.values for label in labels] for doc in docs])
    write_run_file(output, examples, labels, table)
    systems = {"all-ones": np.ones_like(table), "model": table}
    return category_table(_gold(examples, labels), labels, systems)

"""Putting a tuned pipe into the package, with its card."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import spacy
import srsly
import torch

from research.evaluation import only_pipe
from spacy_stance.errors import InputError

_STANCE_COLUMNS = {
    "Macro-F1": "stance_macro_f",
    "Favor/against F1": "stance_sides_f",
    "Accuracy": "stance_accuracy",
    "Calibration error": "stance_calibration_error",
}
_VALUES_COLUMNS = {
    "Official F1": "values_official_f",
    "Mean of F1s": "values_mean_f",
    "Macro-precision": "values_p",
    "Macro-recall": "values_r",
}
_REASONS_COLUMNS = {
    "mAP, strict": "reasons_map_strict",
    "mAP, relaxed": "reasons_map_relaxed",
    "Precision": "reasons_p",
    "Recall": "reasons_r",
    "F1": "reasons_f",
}
_COLUMNS = {"stance": _STANCE_COLUMNS, "values": _VALUES_COLUMNS, "reasons": _REASONS_COLUMNS}


def package_model(model: Path, metrics: Path, notes: Path, output: Path) -> None:
    """`notes` is the card's prose; the base, the scores and the checksum are filled in."""
    pipe = only_pipe(spacy.load(model))
    report: Any = srsly.read_json(metrics)
    if report["model"] != pipe.fingerprint:
        raise InputError(f"{metrics} holds the scores of another model. Evaluate {model} again.")
    checkpoint = pipe.shim.network.to_checkpoint(torch.half)
    checkpoint.write(output)
    card = notes.read_text(encoding="utf-8").format(
        base=checkpoint.settings["base"],
        revision=checkpoint.settings["revision"],
        sha256=checkpoint.sha256,
        scores=score_tables(report),
    )
    (output / "README.md").write_text(card, encoding="utf-8")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Floats get three decimals."""
    lines = [header, ["---"] * len(header), *rows]
    cells = ([f"{c:.3f}" if isinstance(c, float) else str(c) for c in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def score_tables(report: dict[str, Any]) -> str:
    """A report of `score_model` in Markdown, for a card or the terminal."""
    kind = report["kind"]
    columns = _COLUMNS[kind]
    corpora = {
        f"{name} (sample)" if scores["sample"] else name: scores
        for name, scores in report["corpora"].items()
    }
    per_type = [scores.get(f"{kind}_f_per_type") for scores in corpora.values()]
    subsets = [
        (name, subset, own["macro_f"], own["accuracy"])
        for name, scores in corpora.items()
        for subset, own in scores.get("stance_per_subset", {}).items()
        if subset.endswith("_shot")
    ]
    tables = [
        f"Measured in {report['precision']} on {report['hardware']}.",
        markdown_table(
            ["Data", "Rows", *columns],
            (
                [name, s["rows"], *(s[key] for key in columns.values())]
                for name, s in corpora.items()
            ),
        ),
    ]
    if all(per_type):
        lines = ([label, *(own[label]["f"] for own in per_type)] for label in per_type[0])
        tables.append(markdown_table(["F1 per label", *corpora], lines))
    if subsets:
        tables.append(markdown_table(["Data", "Subset", "Macro-F1", "Accuracy"], subsets))
    return "\n\n".join(tables)

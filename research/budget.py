"""Shortened runs: a share of the training, with a mark that every later step respects."""

import math
from pathlib import Path

from spacy.tokens import DocBin

from spacy_stance.errors import InputError

_MARK = "budget.txt"
# With fewer, a sample may lack a class.
_MIN_DOCS = 30


def check_budget(budget: float) -> None:
    """Refuse what is no share."""
    if not 0 < budget <= 1:
        raise InputError(
            f"The budget is a share of the training, over 0 and up to 1, not {budget}."
        )


def mark_budget(folder: Path, budget: float) -> None:
    """Note in a round's folder whether its models had less than the whole training."""
    folder.mkdir(parents=True, exist_ok=True)
    if budget < 1:
        (folder / _MARK).write_text(str(budget), encoding="utf-8")
    else:
        (folder / _MARK).unlink(missing_ok=True)


def budget_of(model: Path) -> float:
    """The share of its training that a pipeline in a round's folder had."""
    mark = model.parent / _MARK
    return float(mark.read_text(encoding="utf-8")) if mark.exists() else 1.0


def shortened(count: int, budget: float) -> int:
    """The budget's share of a count. Only 0 becomes 0."""
    return math.ceil(count * budget)


def sample_for(model: Path, corpus: str) -> str:
    """The corpus or, for a shortened model, as large a share of it as the model had of training."""
    path, budget = Path(corpus), budget_of(model)
    if budget == 1 or not (path.suffix == ".spacy" and path.is_file()):
        return corpus
    return f"{corpus}@{max(_MIN_DOCS, shortened(len(DocBin().from_disk(path)), budget))}"

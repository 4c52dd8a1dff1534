"""Take in a labelled sheet, and rewrite the report to lead with corrected shares."""

from pathlib import Path

from spacy_stance.analysis.correction import MIN_LABELS, Correction, correct
from spacy_stance.analysis.guard import locked
from spacy_stance.analysis.labelled import LabelledFile, read_labelled
from spacy_stance.analysis.predictor import read_trained_on
from spacy_stance.analysis.sample import LABELS_FILE, draw, read_saved_labels
from spacy_stance.errors import InputError
from spacy_stance.report import write_report
from spacy_stance.run.folder import Run
from spacy_stance.run.ledger import Wording, collect_wordings
from spacy_stance.tables.comments import Source
from spacy_stance.tables.writing import write_json


def estimate(run: Run, sheet_path: Path) -> dict[str, Correction]:
    sheet = read_labelled(Source(sheet_path), run_targets=tuple(run.scored_by_target()))
    if not sheet.is_sheet:
        raise InputError(
            f"{sheet_path.name} lacks the intact 'id' column of a sheet from `spacy-stance "
            "sample`. Only labels on that random sample can correct the shares."
        )
    given = _labels_by_id(sheet)
    if not given.keys() & run.scores.keys():
        raise InputError(f"{sheet_path.name} was sampled from other comments or targets.")
    with locked(run.folder):
        labels, trained_on = read_saved_labels(run.folder) | given, read_trained_on(run.folder)
        corrections = {}
        for target, comments in run.scored_by_target().items():
            wordings = collect_wordings(comments, target, run.scores)
            _check_none_skipped(draw(wordings, trained_on).wordings, sheet.blanks, given, labels)
            corrections[target] = correct(wordings, labels, trained_on)
        if any(c.shares or c.unused_labels for c in corrections.values()):
            write_json(run.folder / LABELS_FILE, labels)
            write_report(run)
    if not any(correction.shares for correction in corrections.values()):
        usable = max((correction.sample_size for correction in corrections.values()), default=0)
        raise InputError(
            f"An estimate needs the first {MIN_LABELS} texts of the sample labelled, and it has "
            f"{usable}. If rows were added or removed, or the model was adapted, since the sheet "
            "was drawn, write a new one with `sample -o NAME.csv`: it keeps the labels that apply."
        )
    return corrections


def _labels_by_id(sheet: LabelledFile) -> dict[str, str]:
    labels: dict[str, str] = {}
    for line in sheet.rows:
        if labels.setdefault(line.id, line.label) != line.label:
            raise InputError(f"Row {line.row} repeats an earlier row with another label. Keep one.")
    return labels


def _check_none_skipped(
    order: list[Wording], blanks: dict[str, int], given: dict[str, str], labels: dict[str, str]
) -> None:
    """Stopping early leaves a random sample. Skipping the hard texts does not."""
    last = max((i for i, wording in enumerate(order) if wording.id in given), default=0)
    skipped = [blanks[w.id] for w in order[:last] if w.id in blanks and w.id not in labels]
    if skipped:
        rows = ", ".join(map(str, sorted(skipped)[:10])) + (" and more" if skipped[10:] else "")
        raise InputError(
            f"These rows below the header have no label, though later ones do: {rows}. Skipping "
            "texts biases the estimate. Label them, as neutral if they take no clear side."
        )

"""Take in labelled sheets, and correct a run's shares with them."""

from collections.abc import Sequence

from spacy_stance.analysis.correction import MIN_LABELS, Correction, correct
from spacy_stance.analysis.labelled import (
    LabelledFile,
    LabelSource,
    labels_by_id,
    name_rows,
    read_labelled,
)
from spacy_stance.analysis.sample import draw
from spacy_stance.errors import InputError
from spacy_stance.run.folder import RunFolder
from spacy_stance.run.ledger import Ledger, Wording
from spacy_stance.run.manifest import Manifest


def take_in_sheets(
    run: RunFolder, manifest: Manifest, sources: Sequence[LabelSource]
) -> dict[str, Correction]:
    """Save the sheets' labels in the run, and return each target's correction."""
    saved, trained_on = run.sample_labels(), run.trained_on()
    with run.ledger(manifest) as ledger:
        sheets = [_read_sheet(source, ledger) for source in sources]
        given, labels = labels_by_id(sheets), updated_labels(saved, sheets)
        blanks = {key: row for sheet in sheets for key, row in sheet.blanks.items()}
        corrections = {}
        for target in ledger.targets:
            order = draw(ledger, target, len(labels) + len(blanks), trained_on).wordings
            _check_none_skipped(order, blanks, given)
            corrections[target] = correct(ledger, target, labels, trained_on)
    run.save_sample_labels(labels)
    if learned := run.learned(manifest):
        learned.picked = {key: label for key, label in learned.picked.items() if key not in given}
        run.save_learned(learned)
    return corrections


def require_shares(corrections: dict[str, Correction]) -> None:
    """Stop if no target has labels enough."""
    if not any(correction.shares for correction in corrections.values()):
        usable = max((correction.sample_size for correction in corrections.values()), default=0)
        raise InputError(
            f"An estimate needs the first {MIN_LABELS} texts of the sample labelled, and it has "
            f"{usable}. If rows were added or removed, or the model was adapted, since the sheet "
            "was drawn, write a new one with `sample -o NAME.csv`: it keeps the labels that apply."
        )


def updated_labels(saved: dict[str, str], files: Sequence[LabelledFile]) -> dict[str, str]:
    """A label that is blank in one of the files, and given in none, is withdrawn."""
    blank = {key for file in files for key in file.blanks}
    return {key: label for key, label in saved.items() if key not in blank} | labels_by_id(files)


def _read_sheet(source: LabelSource, ledger: Ledger) -> LabelledFile:
    sheet = read_labelled(source, ledger)
    if not sheet.is_sheet:
        raise InputError(
            f"{sheet.name} lacks the intact 'id' column of a sheet from `spacy-stance "
            "sample`. Only labels on that random sample can correct the shares."
        )
    if not any(ledger.find(line.id) for line in sheet.rows):
        raise InputError(f"{sheet.name} was sampled from other comments or targets.")
    return sheet


def _check_none_skipped(
    order: list[Wording], blanks: dict[str, int], given: dict[str, str]
) -> None:
    """Stopping early leaves a random sample. Skipping the hard texts does not."""
    last = max((i for i, wording in enumerate(order) if wording.id in given), default=0)
    if skipped := [blanks[w.id] for w in order[:last] if w.id in blanks and w.id not in given]:
        raise InputError(
            f"These rows below the header have no label, though later ones do: "
            f"{name_rows(skipped)}. Skipping texts biases the estimate. Label them, as neutral if "
            "they take no clear side. If another sheet has their labels, repeat --labels for it."
        )

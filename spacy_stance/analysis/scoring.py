"""Score comments into a run folder, carrying on from whatever that folder holds."""

import hashlib
import json
from collections.abc import Callable, Container, Sequence
from typing import Any

from spacy_stance.about import __version__
from spacy_stance.analysis import guard, predictor
from spacy_stance.analysis.campaigns import mark_campaigns
from spacy_stance.analysis.labelled import source_name
from spacy_stance.analysis.predictor import Job, ModelChoice, Progress, no_progress
from spacy_stance.analysis.wording import check_wordings
from spacy_stance.run.folder import RunFolder
from spacy_stance.run.ledger import Ledger
from spacy_stance.run.manifest import FORMAT_VERSION, Manifest
from spacy_stance.tables.cleaning import text_id
from spacy_stance.tables.comments import Comment, Intake
from spacy_stance.tables.extras import import_extra
from spacy_stance.tables.reading import checksum
from spacy_stance.tables.status import SCORED
from spacy_stance.tables.table import Table
from spacy_stance.tables.writing import check_fits_excel

# Writes the report, which lies a layer above. A run counts as complete only once it has one.
Reporter = Callable[[RunFolder, Manifest, Ledger], None]


def score_into(
    run: RunFolder,
    intake: Intake,
    choice: ModelChoice,
    report: Reporter,
    *,
    formats: Sequence[str] = (),
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> None:
    """Score what the folder lacks, and write its results in CSV and any other `formats`."""
    intake.source.require_target()
    if "xlsx" in run.result_formats(formats):
        check_fits_excel(sum(len(comment.targets) or 1 for comment in intake.comments))
    if "parquet" in run.result_formats(formats):
        import_extra("pyarrow", "parquet")
    run.claim(intake.source.path)

    with run.locked():
        manifest = new_manifest(intake, choice, _describe_input(intake))
        before = run.saved_manifest()
        if before:
            guard.check_same_kind(run, before, manifest)
        if before and not overwrite:
            guard.check_same_settings(run, before, manifest)
            guard.check_only_grew(run, before, manifest, intake.comments)
        model = predictor.load_predictor(choice)
        manifest["models"] = model.fingerprints
        if before and not overwrite:
            guard.check_same_models(run, before, manifest)

        mark_campaigns(intake.comments)
        run.save_manifest(manifest)
        run.save_comments(intake.comments, intake.table.rows)
        run.save_trained_on(choice.trained_on())
        with run.store(manifest) as store:
            jobs = pending_jobs(intake, store.read())
            for step in predictor.in_steps(jobs, progress):
                store.add(predictor.scores_by_id(model, step))
        run.save_results(manifest, formats)
        finish(run, manifest, model, report)


def finish(
    run: RunFolder, manifest: Manifest, model: predictor.Predictor, report: Reporter
) -> None:
    """Check the wording, write the report and mark the run as complete."""
    with run.ledger(manifest) as ledger:
        with run.store(manifest) as store:
            proposal = manifest["settings"]["proposal"]
            manifest["wording_checks"] = check_wordings(ledger, proposal, model, store)
        manifest["statuses"] = {status: count.rows for status, count in ledger.statuses.items()}
        report(run, manifest, ledger)
    run.save_manifest({**manifest, "complete": True})


def pending_jobs(intake: Intake, done: Container[str] = ()) -> list[Job]:
    """Each distinct text once, with the targets that it still needs a score for."""
    targets_of: dict[str, dict[str, None]] = {}
    for comment in intake.comments:
        for target in _unscored_targets(comment, done):
            targets_of.setdefault(comment.text, {})[target] = None
    return [Job(text, list(targets), intake.proposal) for text, targets in targets_of.items()]


def _unscored_targets(comment: Comment, done: Container[str]) -> list[str]:
    targets = comment.targets if comment.status == SCORED else ()
    return [target for target in targets if text_id(comment.text, target) not in done]


def new_manifest(intake: Intake, choice: ModelChoice, described: dict[str, Any]) -> Manifest:
    """A run carries on only with the same `settings`. The caller adds `models`."""
    return {
        "format": FORMAT_VERSION,
        "version": __version__,
        "complete": False,
        "settings": {
            "targets": list(intake.targets),
            "proposal": intake.proposal,
            "target_column": intake.target_column,
            "text_column": intake.text_column,
            "weight_column": intake.weight_column,
            "model": choice.name,
            "evidence": choice.evidence,
            "values": choice.values,
            "precision": choice.precision,
        },
        "by": intake.by,
        "date_column": intake.date_column,
        "input": {
            "name": source_name(intake.source),
            "columns": intake.table.columns,
            "notes": intake.table.notes,
            **described,
        },
    }


def _checksum_in_memory(table: Table) -> str:
    return hashlib.sha256(json.dumps([table.columns, table.rows]).encode()).hexdigest()


def _describe_input(intake: Intake) -> dict[str, Any]:
    path = intake.source.path
    digest = checksum(path) if path else _checksum_in_memory(intake.table)
    return {"sha256": digest, "rows": len(intake.comments)}

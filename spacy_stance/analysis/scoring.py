"""Score a file of comments into a run folder, carrying on from whatever that folder holds."""

from collections.abc import Container
from pathlib import Path
from typing import Any

import spacy_stance
from spacy_stance.analysis import guard
from spacy_stance.analysis import predictor as scorer
from spacy_stance.analysis.campaigns import mark_campaigns
from spacy_stance.analysis.predictor import Job, ModelChoice, Progress, Score, no_progress
from spacy_stance.report import write_report
from spacy_stance.run.folder import (
    FORMAT_VERSION,
    MANIFEST_FILE,
    Run,
    read_manifest,
    save_comments,
)
from spacy_stance.run.results import write_results
from spacy_stance.run.store import open_store
from spacy_stance.tables.cleaning import text_id
from spacy_stance.tables.comments import Comment, Intake
from spacy_stance.tables.extras import import_extra
from spacy_stance.tables.reading import checksum
from spacy_stance.tables.status import SCORED
from spacy_stance.tables.writing import check_fits_excel, write_json


def analyze(
    intake: Intake,
    folder: Path,
    choice: ModelChoice,
    *,
    xlsx: bool = False,
    parquet: bool = False,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> Run:
    intake.source.require_target()
    # A format that was once asked for is written again, so that it never goes stale.
    xlsx = xlsx or (folder / "results.xlsx").exists()
    parquet = parquet or (folder / "results.parquet").exists()
    if xlsx:
        check_fits_excel(sum(len(comment.targets) or 1 for comment in intake.comments))
    if parquet:
        import_extra("pyarrow", "parquet")
    guard.check_location(folder, intake.source.path)
    folder.mkdir(parents=True, exist_ok=True)

    with guard.locked(folder):
        manifest = _manifest(intake, choice)
        before = read_manifest(folder)
        if before:
            guard.check_same_kind(folder, before, manifest)
        if before and not overwrite:
            guard.check_same(folder, before["settings"], manifest["settings"])
            guard.check_only_grew(folder, intake.comments)
        model = scorer.load_scorer(choice)
        manifest["models"] = model.fingerprints
        if before and not overwrite:
            guard.check_same_models(folder, before["models"], manifest["models"])

        mark_campaigns(intake.comments)
        write_json(folder / MANIFEST_FILE, manifest)
        save_comments(folder, intake.comments)
        _record_training(folder, choice)
        scores = _score(folder, manifest, intake.comments, model, progress)
        run = Run(folder, manifest, intake.comments, scores)
        write_results(run, intake.table, xlsx=xlsx, parquet=parquet)
        write_report(run)
        manifest["complete"] = True
        write_json(folder / MANIFEST_FILE, manifest)
    return run


def pending_jobs(comments: list[Comment], done: Container[str] = ()) -> list[Job]:
    """List each distinct text once, with the targets that it still needs a score for."""
    targets_of: dict[str, dict[str, None]] = {}
    for comment in comments:
        for target in comment.targets if comment.status == SCORED else ():
            if text_id(comment.text, target) not in done:
                targets_of.setdefault(comment.text, {})[target] = None
    return [Job(text, list(targets)) for text, targets in targets_of.items()]


def _score(
    folder: Path,
    manifest: dict[str, Any],
    comments: list[Comment],
    model: scorer.Scorer,
    progress: Progress,
) -> dict[str, Score]:
    """Steps are saved whole, so a resumed run forms the batches of an unbroken one."""
    with open_store(folder, manifest) as store:
        scores = store.read()
        for jobs in scorer.in_steps(pending_jobs(comments, scores), progress):
            step = scorer.scores_by_id(model, jobs)
            store.add(step)
            scores.update(step)
    return scores


def _record_training(folder: Path, choice: ModelChoice) -> None:
    if trained_on := choice.trained_on():
        write_json(folder / scorer.ADAPTATION_FILE, {"trained_on": trained_on})
    else:
        (folder / scorer.ADAPTATION_FILE).unlink(missing_ok=True)


def run_settings(intake: Intake, choice: ModelChoice) -> dict[str, Any]:
    """What a run must keep in order to carry on."""
    return {
        "targets": list(intake.targets),
        "target_column": intake.target_column,
        "text_column": intake.text_column,
        "weight_column": intake.weight_column,
        "model": choice.name,
        "evidence": choice.evidence,
        "values": choice.values,
        "precision": choice.precision,
    }


def _manifest(intake: Intake, choice: ModelChoice) -> dict[str, Any]:
    return {
        "format": FORMAT_VERSION,
        "version": spacy_stance.__version__,
        "complete": False,
        "settings": run_settings(intake, choice),
        "by": intake.by,
        "input": {
            "name": intake.source.path.resolve().name.encode(errors="replace").decode(),
            "sha256": checksum(intake.source.path),
            "rows": len(intake.comments),
            "notes": intake.table.notes,
        },
    }

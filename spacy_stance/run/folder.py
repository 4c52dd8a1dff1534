"""A run folder: what `analyze` leaves for the other commands."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from spacy_stance.analysis.predictor import Score
from spacy_stance.errors import InputError
from spacy_stance.run.store import STORE_FILE, open_store
from spacy_stance.tables.cleaning import text_id
from spacy_stance.tables.comments import Comment
from spacy_stance.tables.status import SCORED
from spacy_stance.tables.writing import replacing

FORMAT_VERSION = 1
MANIFEST_FILE = "run.json"
COMMENTS_FILE = "comments.jsonl"
REPORT_FILE = "report.html"


@dataclass
class Run:
    folder: Path
    manifest: dict[str, Any]
    comments: list[Comment]
    scores: dict[str, Score]

    def scored_by_target(self) -> dict[str, list[Comment]]:
        by_target: dict[str, list[Comment]] = {t: [] for t in self.manifest["settings"]["targets"]}
        for comment in self.comments:
            for target in comment.targets if comment.status == SCORED else ():
                by_target.setdefault(target, []).append(comment)
        return {target: comments for target, comments in by_target.items() if comments}


def load_run(folder: Path) -> Run:
    manifest = read_manifest(folder)
    if manifest is None:
        raise InputError(f"{folder} is not a run folder. `spacy-stance analyze` makes one.")
    if is_sharded(manifest):
        raise InputError(f"{folder} was made with --ray, and holds only Parquet results.")
    unfinished = InputError(
        f"The run in {folder} is unfinished. Repeat its `analyze` command to carry on."
    )
    if not (
        manifest["complete"] and all((folder / f).exists() for f in (STORE_FILE, COMMENTS_FILE))
    ):
        raise unfinished
    with open_store(folder, manifest) as store:
        run = Run(folder, manifest, list(read_saved_comments(folder)), store.read())
    for target, comments in run.scored_by_target().items():
        if any(text_id(comment.text, target) not in run.scores for comment in comments):
            raise unfinished
    return run


def is_sharded(manifest: dict[str, Any]) -> bool:
    return "part_rows" in manifest["settings"]


def read_manifest(folder: Path) -> dict[str, Any] | None:
    path = folder / MANIFEST_FILE
    if not path.is_file():
        return None
    try:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        newer = manifest["format"] > FORMAT_VERSION
        if not newer and not {"settings", "models", "input", "complete"} <= manifest.keys():
            raise KeyError
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or was not written by spacy-stance.") from error
    if newer:
        raise InputError(
            f"{folder} is in run format {manifest['format']}, and this version reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-stance."
        )
    return manifest


def save_comments(folder: Path, comments: list[Comment]) -> None:
    names = [field.name for field in fields(Comment)]
    with replacing(folder / COMMENTS_FILE) as partial, partial.open("w", encoding="utf-8") as file:
        for comment in comments:
            file.write(json.dumps({name: getattr(comment, name) for name in names}) + "\n")


def read_saved_comments(folder: Path) -> Iterator[Comment]:
    path = folder / COMMENTS_FILE
    if not path.exists():
        return
    try:
        with path.open(encoding="utf-8") as file:
            for line in file:
                comment = Comment(**json.loads(line))
                comment.targets, comment.groups = tuple(comment.targets), tuple(comment.groups)
                yield comment
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged. Delete it and run `analyze` again.") from error

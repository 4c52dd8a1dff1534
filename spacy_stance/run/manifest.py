"""run.json: the format version, and what a run was made from."""

import hashlib
import json
from pathlib import Path
from typing import Any

from spacy_stance.errors import InputError
from spacy_stance.run.damage import reading

FORMAT_VERSION = 2
Manifest = dict[str, Any]
# Recorded for the reader; they don't make a model another one.
_MODEL_NOTES = ("precision", "weights_sha256")
_REMEDY = "Delete it and repeat the run's `analyze` command. Scores and labels are kept."


def read_manifest(path: Path) -> Manifest | None:
    """Any released format, with the keys of today's. None if there is no such file."""
    if not path.is_file():
        return None
    with reading(path, _REMEDY):
        manifest = json.loads(path.read_text(encoding="utf-8"))
        if manifest["format"] > FORMAT_VERSION:
            raise InputError(
                f"{path.parent} is in run format {manifest['format']}, and this version reads up "
                f"to {FORMAT_VERSION}. Upgrade spacy-stance."
            )
        manifest = {"by": [], "wording_checks": {}, "title": None, "date_column": None, **manifest}
        manifest["settings"] = {"proposal": None, "precision": None, **manifest["settings"]}
        manifest["input"] = {"name": "a folder of shards", "notes": [], **manifest["input"]}
        _require(manifest, "version", "complete")
        _require(manifest["input"], "rows", "sha256", *["columns"] * (manifest["format"] > 1))
        _require(manifest["settings"], "targets", "model", "evidence", "values")
        _require(manifest["settings"], "text_column", "target_column", "weight_column")
        scores_key(manifest)
    return manifest


def _require(section: dict[str, Any], *keys: str) -> None:
    if missing := set(keys) - section.keys():
        raise KeyError(missing)


def is_sharded(manifest: Manifest) -> bool:
    """Whether a Ray job made the run, which then keeps its rows in Parquet parts."""
    return "part_rows" in manifest["settings"]


def model_identities(manifest: Manifest) -> dict[str, Any]:
    """What tells each of the run's models from any other."""
    return {
        name: {key: value for key, value in model.items() if key not in _MODEL_NOTES}
        for name, model in manifest["models"].items()
    }


def scores_key(manifest: Manifest) -> str:
    """Scores are reused only where the models, and what they were told, are the same."""
    settings = manifest["settings"]
    parts = [model_identities(manifest), settings["evidence"]]
    parts += [settings["precision"]] if settings["precision"] else []
    parts += [{"proposal": settings["proposal"]}] if settings["proposal"] else []
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]

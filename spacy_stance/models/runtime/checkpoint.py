"""The stored form of a trained network: `model.json` and `weights.safetensors`."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_stance.errors import ModelError

FORMAT_VERSION = 1
DESCRIPTION_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
_REMEDY = "Restore it from a copy or, for a shipped model, reinstall spacy-stance."


@dataclass(frozen=True)
class Checkpoint:
    """Only what training changed; the base model is named in `settings`."""

    kind: str
    settings: dict[str, Any]
    # What was learned beside the weights: labels, thresholds, calibration.
    fitted: dict[str, Any]
    weights: bytes

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.weights).hexdigest()

    def to_files(self) -> dict[str, bytes]:
        description = {
            "format_version": FORMAT_VERSION,
            "kind": self.kind,
            "sha256": self.sha256,
            "settings": self.settings,
            "fitted": self.fitted,
        }
        return {
            DESCRIPTION_FILE: json.dumps(description, indent=1).encode() + b"\n",
            WEIGHTS_FILE: self.weights,
        }

    @classmethod
    def from_files(cls, files: dict[str, bytes], origin: str) -> "Checkpoint":
        try:
            description = json.loads(files[DESCRIPTION_FILE])
            if description["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"The model in {origin} has format version {description['format_version']}; "
                    f"this release reads up to {FORMAT_VERSION}. Upgrade spacy-stance."
                )
            kind, settings, fitted = (description[key] for key in ("kind", "settings", "fitted"))
            checkpoint = cls(kind, settings, fitted, files[WEIGHTS_FILE])
            intact = checkpoint.sha256 == description["sha256"]
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(
                f"{DESCRIPTION_FILE} in {origin} is damaged ({error!r}). {_REMEDY}"
            ) from error
        if not intact:
            raise ModelError(
                f"The adapter {WEIGHTS_FILE} in {origin} is damaged: its checksum differs from "
                f"the one in {DESCRIPTION_FILE}. {_REMEDY}"
            )
        return checkpoint

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.to_files().items():
            (folder / name).write_bytes(content)

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        try:
            files = {
                name: (folder / name).read_bytes() for name in (DESCRIPTION_FILE, WEIGHTS_FILE)
            }
        except OSError as error:
            raise ModelError(f"Can't read {error.filename}: {error.strerror}. {_REMEDY}") from error
        return cls.from_files(files, str(folder))

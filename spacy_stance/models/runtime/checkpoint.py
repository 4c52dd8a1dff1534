"""The stored form of a trained network: `model.json` and `weights.safetensors`."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_stance.errors import ModelError

FORMAT_VERSION = 2
DESCRIPTION_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
_REMEDY = "Restore it from a copy or, for a shipped model, reinstall spacy-stance."
# Settings that came after version 1, each with the value at which a model behaves as before.
LATER_SETTINGS = {"ignore_case": False}


@dataclass(frozen=True)
class Checkpoint:
    """Only what training changed; the base model is named in `settings`."""

    # The pipe that it serves: "stance", "values" or "reasons".
    kind: str
    # The registered name of the function that builds the network from `settings`.
    architecture: str
    settings: dict[str, Any]
    # What was learned beside the weights: labels, thresholds, calibration.
    fitted: dict[str, Any]
    weights: bytes

    @property
    def sha256(self) -> str:
        """The checksum of the weights alone."""
        return hashlib.sha256(self.weights).hexdigest()

    @property
    def digest(self) -> str:
        """A hash of everything that decides the model's results.

        Run folders record it, so it must not move with the format: it hashes the files of
        version 1, and what came later only where that makes a difference.
        """
        description = {
            **self._description(),
            "format_version": 1,
            "settings": without_defaults(self.settings, LATER_SETTINGS),
        }
        if self.architecture == _implied_architecture(description):
            del description["architecture"]
        return hashlib.sha256(_as_json(description) + self.weights).hexdigest()

    def _description(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "kind": self.kind,
            "architecture": self.architecture,
            "sha256": self.sha256,
            "settings": self.settings,
            "fitted": self.fitted,
        }

    def to_files(self) -> dict[str, bytes]:
        """Each file's content by its name."""
        return {DESCRIPTION_FILE: _as_json(self._description()), WEIGHTS_FILE: self.weights}

    @classmethod
    def from_files(cls, files: dict[str, bytes], origin: str) -> "Checkpoint":
        """Check the files and migrate an older format. Errors name `origin`."""
        try:
            description = json.loads(files[DESCRIPTION_FILE])
            if description["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"The model in {origin} has format version {description['format_version']}; "
                    f"this release reads up to {FORMAT_VERSION}. Upgrade spacy-stance."
                )
            if description["format_version"] == 1:
                description["architecture"] = _implied_architecture(description)
            fields = {
                key: description[key] for key in ("kind", "architecture", "settings", "fitted")
            }
            checkpoint = cls(**fields, weights=files[WEIGHTS_FILE])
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
        """Save both files in the folder, in the current format."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.to_files().items():
            (folder / name).write_bytes(content)

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        """The checked checkpoint in the folder, of this format or an older one."""
        try:
            files = {
                name: (folder / name).read_bytes() for name in (DESCRIPTION_FILE, WEIGHTS_FILE)
            }
        except OSError as error:
            raise ModelError(f"Can't read {error.filename}: {error.strerror}. {_REMEDY}") from error
        return cls.from_files(files, str(folder))


def without_defaults(settings: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """The settings, less those that have the value given in `defaults`."""
    return {k: v for k, v in settings.items() if k not in defaults or v != defaults[k]}


def _implied_architecture(description: dict[str, Any]) -> str:
    """Version 1 named none. It had three, which their settings tell apart."""
    if description["kind"] == "values":
        return "spacy-stance.ValueHeads.v1"
    if "stance_input" in description["settings"]:
        return "spacy-stance.BartStance.v1"
    return "spacy-stance.StanceClassifier.v1"


def _as_json(description: dict[str, Any]) -> bytes:
    return json.dumps(description, indent=1).encode() + b"\n"

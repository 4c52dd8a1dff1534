"""Loading a saved pipeline, and choosing the device and the arithmetic that its pipes run in."""

from pathlib import Path
from typing import cast

import spacy
from spacy.language import Language

from spacy_stance.errors import InputError
from spacy_stance.models.runtime.devices import resolve_device
from spacy_stance.pipeline.network_pipe import NetworkPipe
from spacy_stance.presets import Precision, check_precision


def set_precision(nlp: Language, precision: str) -> None:
    """Set it on all our pipes, disabled ones too. It is not saved with the pipeline."""
    check_precision(precision)
    for _, pipe in nlp.components:
        if isinstance(pipe, NetworkPipe):
            pipe.precision = cast(Precision, precision)


def set_device(nlp: Language, name: str) -> None:
    """Move all our pipes to "auto", "cpu", "cuda" or "mps"."""
    device = resolve_device(name)
    for _, pipe in nlp.components:
        if isinstance(pipe, NetworkPipe):
            pipe.shim.move_to(device)


def load_in(model: Path, precision: str) -> Language:
    """The pipeline saved in the folder `model`, set to predict in `precision`."""
    # A wrong name is reported before the slow load.
    check_precision(precision)
    if not (Path(model) / "config.cfg").is_file():
        raise InputError(f"{model} is not the folder of a saved pipeline: it has no config.cfg.")
    nlp = spacy.load(model)
    set_precision(nlp, precision)
    return nlp

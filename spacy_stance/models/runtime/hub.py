"""Finding and loading base models."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from spacy_stance.errors import ModelError

_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]


def base_folder(base: str, revision: str | None) -> Path:
    """`base` if it is a folder, else the hub's model of that name, downloaded once."""
    if Path(base).is_dir():
        return Path(base)
    from huggingface_hub import snapshot_download

    fetch = partial(
        snapshot_download, base, revision=revision, allow_patterns=_FILES, ignore_patterns=["*/*"]
    )
    # With a whole copy in the cache, nothing is asked of the network.
    with suppress(OSError, ValueError):
        return Path(str(fetch(local_files_only=True)))
    try:
        return Path(str(fetch()))
    except Exception as error:  # The hub client raises OS, value and HTTP errors alike.
        at_revision = f" --revision {revision}" if revision else ""
        raise ModelError(
            f"The base model {base!r} is not a folder, is not in the Hugging Face cache and could "
            f"not be downloaded ({type(error).__name__}). Run once with internet access and "
            f"without HF_HUB_OFFLINE, or fetch it elsewhere with `hf download {base}{at_revision} "
            "--local-dir DIR` and set the pipe's `base_model` to that folder."
        ) from error


@contextmanager
def reading_base(folder: Path) -> Iterator[None]:
    """Name the folder if it can't be read, and hide reports about layers that we don't use."""
    from safetensors import SafetensorError
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        raise ModelError(
            f"{folder} does not hold a whole base model (config, tokenizer and weights). "
            f"Delete it and download it again. Cause: {error}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()

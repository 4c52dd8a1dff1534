"""Fetching and verifying the data sets. `spacy project assets` exits 0 when either fails."""

import hashlib
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import requests

from spacy_stance.errors import InputError

_TIMEOUT_SECONDS = 60


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch_assets(assets: Iterable[Mapping[str, str]], root: Path, mirror: Path | None) -> None:
    """Each asset has a `dest`, a `url` and a `sha256`. A mirror is laid out like `root`."""
    for asset in assets:
        dest = Path(asset["dest"])
        if dest.exists():
            _verify(dest, asset, dest, "Delete it and run this step again.")
            continue
        dest.parent.mkdir(parents=True, exist_ok=True)
        partial = dest.with_name(f"{dest.name}.partial")
        source = mirror / dest.relative_to(root) if mirror else asset["url"]
        try:
            _copy(source, partial)
            _verify(
                partial, asset, source, "Try again, or set `mirror` to a folder of true copies."
            )
            partial.replace(dest)
        except OSError as error:
            raise InputError(
                f"Could not fetch {source}: {error}. Check the connection, or set the project's "
                f"`mirror` variable to a folder that holds {dest.relative_to(root)}."
            ) from error
        finally:
            partial.unlink(missing_ok=True)


def _copy(source: Path | str, dest: Path) -> None:
    if isinstance(source, Path):
        shutil.copyfile(source, dest)
        return
    with requests.get(source, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        with dest.open("wb") as file:
            file.writelines(response.iter_content(1 << 16))


def _verify(path: Path, asset: Mapping[str, str], source: Path | str, remedy: str) -> None:
    if (actual := _sha256(path)) != asset["sha256"]:
        raise InputError(
            f"{source} failed its checksum: expected SHA-256 {asset['sha256']}, got {actual}. "
            f"{remedy}"
        )

import shutil

import huggingface_hub
import pytest
import safetensors.torch
import spacy
import torch

from spacy_stance.errors import ModelError
from spacy_stance.models.runtime.hub import base_folder


@pytest.fixture
def hub(bases, tmp_path, monkeypatch):
    """Stands in for the hub's client, which returns its cache folder however little is in it."""
    remote, cache = shutil.copytree(bases / "bart", tmp_path / "remote"), tmp_path / "cache"
    cache.mkdir()

    def download(name, *, allow_patterns, local_files_only, **_):
        if not (local_files_only or remote.exists()):
            raise ConnectionError
        for pattern in () if local_files_only else allow_patterns:
            for file in remote.glob(pattern):
                shutil.copy(file, cache)
        return str(cache)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return remote, cache


@pytest.mark.parametrize("lost", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_half_finished_download_is_finished_and_a_whole_one_needs_no_network(hub, lost):
    remote, cache = hub
    base_folder("org/bart", None)
    (cache / lost).unlink()
    assert (base_folder("org/bart", None) / lost).exists()
    shutil.rmtree(remote)
    assert base_folder("org/bart", None) == cache
    (cache / lost).unlink()
    with pytest.raises(ModelError, match="could not be downloaded"):
        base_folder("org/bart", None)


def test_a_base_with_only_bin_weights_loads(hub):
    remote, _ = hub
    weights = safetensors.torch.load((remote / "model.safetensors").read_bytes())
    torch.save(weights, remote / "pytorch_model.bin")
    (remote / "model.safetensors").unlink()
    pipe = spacy.blank("en").add_pipe("stance", config={"model": {"base": "org/bart"}})
    pipe.shim.start_untrained({})
    assert torch.equal(pipe.shim.network.bart.shared.weight, weights["model.shared.weight"])

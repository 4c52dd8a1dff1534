"""The choice of precision on a processor that is not x86, with a stand-in for the clock."""

import platform

import pytest
import torch

from spacy_stance.errors import InputError
from spacy_stance.models.runtime import int8_trial
from spacy_stance.models.runtime.int8 import Int8Matrix, int8_supported
from spacy_stance.models.runtime.precision import resolve

pytestmark = pytest.mark.skipif(not int8_supported(), reason="x86's kernels stand in for Arm's")


def chosen(precision):
    return resolve(precision, torch.device("cpu"), has_frozen=True, training=False)


@pytest.fixture(autouse=True)
def on_arm(monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    int8_trial.speedup.cache_clear()
    yield
    int8_trial.speedup.cache_clear()


@pytest.mark.parametrize(("seconds", "expected"), [(1, "int8"), (3.9, "float32"), (40, "float32")])
def test_auto_is_int8_where_that_is_clearly_faster(seconds, expected, monkeypatch):
    times = iter([4, seconds])
    monkeypatch.setattr(int8_trial, "_seconds", lambda _: next(times))
    random_state = torch.get_rng_state()
    assert [chosen("auto"), chosen("auto"), chosen("int8")] == [expected, expected, "int8"]
    assert torch.equal(torch.get_rng_state(), random_state)


def refusing(matrix, integers):
    raise RuntimeError("could not create a primitive descriptor")


def wrong(matrix, integers):
    return torch.zeros(len(integers), len(matrix.scales))


@pytest.mark.parametrize("kernel", [refusing, wrong])
def test_a_missing_or_wrong_kernel_is_never_used(kernel, monkeypatch):
    monkeypatch.setattr(Int8Matrix, "of_bytes", kernel)
    assert chosen("auto") == "float32"
    with pytest.raises(InputError, match="8-bit kernels"):
        chosen("int8")

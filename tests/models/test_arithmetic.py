import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_stance.models.batching import packed_batches, padded_batches
from spacy_stance.models.calibrating import fit_sigmoids, fit_softmax
from spacy_stance.models.int8 import Int8Linear, int8_supported
from spacy_stance.models.stance_settings import Pair

needs_int8 = pytest.mark.skipif(not int8_supported(), reason="int8 needs an x86 processor")
sizes = st.lists(st.integers(1, 60), max_size=40)


def relative_error(ours, exact):
    return float((ours - exact).detach().norm() / exact.detach().norm())


@needs_int8
def test_int8_follows_float32_both_ways_despite_a_huge_feature():
    torch.manual_seed(0)
    weight, bias, rows, gradient = (torch.randn(*s) for s in ((48, 64), (48,), (21, 64), (21, 48)))
    rows[:, 3] *= 50
    weight[:, 3] /= 50
    rows.requires_grad_()
    layer = Int8Linear(weight, bias, rows.detach().abs().amax(0))
    outputs = layer(rows)
    outputs.backward(gradient)
    assert relative_error(outputs, rows @ weight.t() + bias) < 0.03
    assert relative_error(rows.grad, gradient @ weight) < 0.03
    assert torch.equal(layer(rows[5:6]), outputs[5:6])


@pytest.mark.parametrize("precision", [pytest.param("int8", marks=needs_int8), "bfloat16"])
def test_reduced_precision_is_close_and_can_be_switched_off(precision, stance_network):
    network, pairs = stance_network(), [Pair("We need more ferries.", "ferries")]

    def states(name):
        with network.computing_in(name):
            return network.label_states(pairs).float()

    exact = states("float32")
    assert 0 < relative_error(states(precision), exact) < 0.1
    assert torch.equal(states("float32"), exact)


@given(sizes)
def test_packed_batches_keep_every_item_within_the_budget(lengths):
    batches = list(packed_batches(lengths, 50))
    assert [i for batch in batches for i in batch] == list(range(len(lengths)))
    assert all(len(batch) == 1 or sum(lengths[i] for i in batch) <= 50 for batch in batches)


@given(sizes)
def test_padded_batches_keep_every_item_and_bound_the_waste(lengths):
    batches = list(padded_batches(lengths, 200, 10))
    assert sorted(i for batch in batches for i in batch) == list(range(len(lengths)))
    for own in ([lengths[i] for i in batch] for batch in batches):
        assert max(own) * len(own) <= min(200, sum(own) + 10)


def test_calibration_recovers_a_known_distortion():
    torch.manual_seed(0)
    true = torch.randn(20_000, 3).double() * 2
    fitted = fit_softmax(
        3 * (true - torch.tensor([1.0, 0, -1])), true.softmax(1).multinomial(1)[:, 0]
    )
    assert fitted["temperature"] == pytest.approx(3, rel=0.05)
    assert fitted["bias"] == pytest.approx([1, 0, -1], abs=0.07)
    fitted = fit_sigmoids((true + 1) / 2, true.sigmoid().bernoulli())
    assert fitted["slope"] == pytest.approx([2] * 3, rel=0.06)
    assert fitted["bias"] == pytest.approx([-1] * 3, abs=0.08)

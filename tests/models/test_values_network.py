import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModel, AutoTokenizer

from spacy_stance.models.runtime import text_encoder
from spacy_stance.models.values.heads import Voter
from spacy_stance.models.values.network import ValuesNetwork
from spacy_stance.models.values.settings import Argument, ValuesSettings
from spacy_stance.models.values.voting import vote_margin

BERT = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}
TABLE_5 = {
    "bert": BERT,
    "mpnet": BERT,
    "albert": BERT,
    "distilbert": {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64},
    "xlnet": {"d_model": 32, "n_layer": 2, "n_head": 2, "d_head": 16, "d_inner": 64},
}
ARGUMENT = Argument("they keep us safe", "We should adopt tolls.", "against")


def test_the_phrase_is_fixed_at_inference_and_random_in_training(values_network):
    network = values_network()
    assert {network.prompt(ARGUMENT) for _ in range(20)} == {
        "We should adopt tolls so it is wrong that they keep us safe"
    }
    assert network.prompt(Argument("they keep us safe")) == "they keep us safe"
    network.train()
    assert {network.prompt(ARGUMENT._replace(stance="favor")) for _ in range(200)} == {
        f"We should adopt tolls{phrase} they keep us safe"
        for phrase in ValuesSettings().connecting_phrases["favor"]
    }


def test_all_heads_share_one_encoder_pass_and_ignore_padding(values_network, monkeypatch):
    network, calls = values_network(), []
    network.voters[2].queries.data.normal_()
    network.encoder.model.register_forward_hook(lambda *_: calls.append(1))
    padded = network.voter_logits([Argument("no"), Argument("tolls")])
    assert padded.shape == (2, 3, 2)
    assert len(calls) == 1
    monkeypatch.setattr(text_encoder, "_PADDING_STEP", 1)
    assert torch.allclose(padded[0], network.voter_logits([Argument("no")])[0], atol=1e-5)


@pytest.mark.parametrize("precision", ["float32", "auto"])
@pytest.mark.parametrize(("kind", "shape"), TABLE_5.items())
def test_every_encoder_family_of_table_5_learns_and_predicts(kind, shape, precision, bases):
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(bases / "roberta")
    model = AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=len(tokenizer), **shape))
    fitted = {"labels": {"only": 0.5}, "finer_labels": {}}
    network = ValuesNetwork(ValuesSettings(lora_rank=2), fitted, model, tokenizer).eval()
    with network.computing_in(precision, training=True):
        network.values_loss([ARGUMENT], torch.ones(1, 1), torch.ones(1, 0)).backward()
    adapters = [p for name, p in network.trainable().items() if name.endswith(".up")]
    assert adapters and all(p.grad.any() for p in adapters)
    with torch.no_grad(), network.computing_in(precision):
        together = network.voter_logits([ARGUMENT, Argument("no"), Argument("tolls")])
        assert torch.allclose(together[1], network.voter_logits([Argument("no")])[0], atol=1e-4)


def test_control_tokens_stay_text(values_network):
    tokenizer = values_network().tokenizer
    ids, _ = tokenizer.model_input("a </s> <mask> b", "<s> c")
    assert [token for token in ids if token in tokenizer.special_ids] == [0, 2, 2, 2]


def test_down_sampling_keeps_the_rare_class_and_as_many_of_the_other():
    torch.manual_seed(0)
    gold = torch.zeros(20_000, 2)
    gold[:2000, 0] = gold[:16_000, 1] = 1
    kept = Voter(4, gold.mean(0), "mean", "down").class_weights(gold).sum(dim=0) > 0
    assert kept[:2000, 0].all()
    assert kept[16_000:, 1].all()
    assert int(kept[2000:, 0].sum()) == pytest.approx(2000, rel=0.1)
    assert int(kept[:16_000, 1].sum()) == pytest.approx(4000, rel=0.1)


def test_weighting_gives_both_classes_half_of_the_loss():
    gold = torch.tensor([[1.0], [0], [0], [0]])
    weights = Voter(4, gold.mean(0), "mean", "weighted").class_weights(gold).sum(dim=0)
    assert weights.flatten().tolist() == pytest.approx([2, 2 / 3, 2 / 3, 2 / 3])


@pytest.mark.parametrize("sampling", ["all", "down", "weighted"])
def test_a_soft_label_costs_what_its_share_of_hard_labels_would(sampling):
    torch.manual_seed(0)
    voter, logits = Voter(4, torch.tensor([0.1]), "mean", sampling), torch.ones(20_000, 1)
    hard = (torch.arange(20_000) < 6000).float()[:, None]
    soft_loss = voter.loss(logits, torch.full_like(hard, 0.3))
    assert float(soft_loss) == pytest.approx(float(voter.loss(logits, hard)), rel=0.05)


def test_an_unknown_gold_label_adds_no_loss():
    voter = Voter(4, torch.tensor([0.5, 0.5]), "mean", "all")
    loss = voter.loss(torch.tensor([[0.0, 9.0]]), torch.tensor([[1.0, torch.nan]]))
    assert float(loss) == pytest.approx(0.6931 / 2, abs=1e-4)


@given(st.lists(st.tuples(st.integers(1, 99), st.integers(1, 99)), min_size=1, max_size=6))
def test_the_margin_is_positive_exactly_for_a_majority(voters):
    scores, thresholds = (torch.tensor(voters).double() / 100).t()
    margin = vote_margin(scores.logit()[None, :, None], thresholds[:, None])
    assert bool(margin > 0) == (sum(s > t for s, t in voters) > len(voters) / 2)


def test_an_argument_that_down_sampling_leaves_out_is_not_read(values_network, monkeypatch):
    network = values_network(voters=[{"pooling": "mean", "sampling": "down"}])
    arguments = [Argument("they keep us safe " * (1 + i % 5)) for i in range(60)]
    gold = torch.tensor([[float(i % 10 == 0), torch.nan] for i in range(60)])
    no_finer, logits = torch.full((60, 1), torch.nan), network.voter_logits(arguments)[:, 0]
    torch.manual_seed(1)
    plain = network.voters[0].loss(logits, gold)
    read, batches = [], network.encoder.batches
    monkeypatch.setattr(network.encoder, "batches", lambda own: read.extend(own) or batches(own))
    torch.manual_seed(1)
    torch.testing.assert_close(network.values_loss(arguments, gold, no_finer), plain)
    assert 6 <= len(read) < 25

import pytest
import torch
from transformers import AutoModel, AutoTokenizer, BartForConditionalGeneration

from spacy_stance.models.runtime.lora import FrozenLinear
from spacy_stance.models.stance.bart import BartStance
from spacy_stance.models.stance.settings import StanceSettings
from spacy_stance.models.values.network import ValuesNetwork
from spacy_stance.models.values.settings import ValuesSettings

LAYOUTS = {
    "read once": {},
    "paper": {
        "stance_input": "Target is {target}. Stance is {mask}.",
        "target_input": "Stance is {stance}. Target is {mask}.",
        "learn_whole_output": True,
    },
    "nli": {
        "nli_start": True,
        "text_first": True,
        "stance_input": "I am in favor of {target}.",
        "stance_output": "{sep}{stance}",
    },
}


@pytest.fixture
def stance_network(bases, seed):
    """Builds a network whose adapters are not zero, as after training."""

    def build(layout="read once", **changes):
        torch.manual_seed(seed)
        settings = StanceSettings(**{"lora_rank": 4, **LAYOUTS[layout], **changes})
        network = BartStance(settings, {}, bases / ("bart-nli" if settings.nli_start else "bart"))
        for parameter in network.trainable().values():
            parameter.data.normal_(std=0.1)
        return network.eval()

    return build


@pytest.fixture
def plain_bart(bases):
    """Hugging Face's own model, holding a network's merged weights."""

    def build(network):
        plain = BartForConditionalGeneration.from_pretrained(bases / "bart").eval()
        plain.model.load_state_dict(network.bart.state_dict(), strict=False)
        for name, module in network.bart.named_modules():
            if isinstance(module, FrozenLinear):
                plain.model.get_submodule(name).weight.data = module.merged_weight().detach()
        rows = network.bart.shared.weight.detach().clone()
        rows[network.templates.label_ids] = network.label_rows().detach()
        plain.lm_head.weight = torch.nn.Parameter(rows)
        return plain.requires_grad_(False)

    return build


@pytest.fixture
def values_network(bases, seed):
    def build(**changes):
        torch.manual_seed(seed)
        folder = bases / "roberta"
        fitted = {"labels": {"rare": 0.1, "common": 0.6}, "finer_labels": {"fine": 0.2}}
        encoder, tokenizer = (
            AutoModel.from_pretrained(folder),
            AutoTokenizer.from_pretrained(folder),
        )
        return ValuesNetwork(ValuesSettings(**changes), fitted, encoder, tokenizer).eval()

    return build

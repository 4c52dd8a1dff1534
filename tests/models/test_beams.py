import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from spacy_stance.models.reasons.beams import beam_search, sharing_inputs


@pytest.mark.parametrize("padding", [0, 3])
def test_shared_inputs_give_the_beams_of_plain_generation(padding):
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=30, d_model=16, d_kv=4, d_ff=32, num_layers=2, num_heads=4,
        decoder_start_token_id=0, initializer_factor=3.0,
    )  # fmt: skip
    model = T5ForConditionalGeneration(config).eval()
    mask = torch.ones(3, 7, dtype=torch.long)
    mask[1, 7 - padding :] = 0
    inputs = {"input_ids": torch.randint(2, 30, (3, 7)) * mask, "attention_mask": mask}
    with sharing_inputs(model, 4):
        shared = beam_search(model, inputs, 4, 6)
    plain = model.generate(**inputs, num_beams=4, num_return_sequences=4, max_new_tokens=6)
    assert shared.tolist() == plain.tolist()
    assert len({tuple(best) for best in plain[::4].tolist()}) > 1

import pytest
import torch

from spacy_stance.models.stance import packed_bart
from spacy_stance.models.stance.generation import Prompt, complete

LENGTH = 6
SOURCES = (0, 7, 8, 9, 2), (0, 11, 2)


@pytest.fixture
def completions(stance_network):
    network = stance_network()
    # A tiny model repeats one token; a random output layer makes each depend on its place.
    words = torch.randn(network.bart.config.d_model, 40, generator=torch.Generator().manual_seed(0))

    @torch.no_grad()
    def run(drafts=((), ()), stops=()):
        prompts = [Prompt(one, [2, 0], draft) for one, draft in zip(SOURCES, drafts, strict=True)]
        return complete(
            network.bart, lambda states: states @ words, prompts, stops=stops, max_tokens=LENGTH
        )

    return run


@pytest.mark.parametrize("right", range(LENGTH + 1))
@pytest.mark.parametrize("stop_at", [None, 3])
def test_a_draft_changes_no_completion(right, stop_at, completions):
    first, second = (one.tokens for one in completions())
    assert len(set(first)) > 2
    stops = [] if stop_at is None else [first[stop_at]]
    drafts = first[:right] + [(token + 1) % 40 for token in first[right:]], second * 2
    for drafted, plain in zip(completions(drafts, stops), completions(stops=stops), strict=True):
        assert drafted.tokens == plain.tokens
        assert drafted.log_probability == pytest.approx(plain.log_probability, abs=1e-3)


def test_right_drafts_take_one_pass(completions, monkeypatch):
    drafts, passes, decode = [one.tokens for one in completions()], [], packed_bart.decode
    monkeypatch.setattr(packed_bart, "decode", lambda *given: passes.append(1) or decode(*given))
    completions(drafts)
    assert len(passes) == 1

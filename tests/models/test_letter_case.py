import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from transformers import AutoConfig, AutoTokenizer

from research.tiny_models import build_tokenizer
from spacy_stance.models.runtime.tokens import PlainTokenizer
from spacy_stance.models.stance.settings import Pair, StanceSettings
from spacy_stance.models.stance.templates import Templates
from spacy_stance.models.values.settings import Argument

PIECES = [*" .!?'’\"(#@-1\n", ". ", "I", "tolls", "EPA", "McDonald", "don't", "café", "ΟΔΟΣ", "ı"]
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=20).map("".join)


def keeps_its_letters(text):
    """The capitals of "ß" are "SS", and that of the micro sign is Greek."""
    return all(len(c.upper()) == len(c.lower()) == 1 and c != "µ" for c in text)


@pytest.fixture(scope="module")
def templates(bases):
    folder = bases / "bart"
    return Templates(
        StanceSettings(ignore_case=True),
        AutoTokenizer.from_pretrained(folder),
        AutoConfig.from_pretrained(folder),
    )


@settings(max_examples=200)
@given(texts.filter(keeps_its_letters))
@example("the epa's #nomore. (@mcdonald's) ΟΔΟΣ o'neil's 3rd")
def test_upper_lower_and_title_case_give_the_same_input(templates, text):
    cased = [text.upper(), text.lower(), text.title()]
    # A hashtag keeps capitals inside it, which show where its words begin.
    if not {"#", "@"} & set(text):
        cased.append(text)
    first, *others = (templates.for_stance(Pair(own, own, own)) for own in cased)
    assert others == [first] * len(others)
    assert len({tuple(templates.tokenizer.starts(own)) for own in cased}) == 1


@settings(max_examples=200)
@given(texts)
@example("İstanbul STRAßE ﬁne ŉ")
def test_the_length_stays(templates, text):
    assert len(templates.tokenizer.in_usual_case(text)) == len(text)


def test_a_word_is_spelled_as_the_vocabulary_knows_it():
    known = build_tokenizer(["I say the EPA and Canada must act"] * 20)
    tokenizer, typed = PlainTokenizer(known, True), "THE epa  MUST ACT. canada And #NoMore, 5 µg"
    assert tokenizer.as_prose(typed) == "The EPA must act. Canada and #NoMore, 5 µg"
    assert tokenizer.as_phrase("The Epa") == "the EPA"
    assert PlainTokenizer(known).as_prose(typed) == " ".join(typed.split())


@pytest.mark.parametrize("ignore_case", [False, True])
def test_both_networks_ignore_case_only_if_set_to(stance_network, values_network, ignore_case):
    text, target = "We need more ferries.", "We should adopt tolls"
    stance, values = (
        stance_network(ignore_case=ignore_case),
        values_network(ignore_case=ignore_case),
    )

    def outputs(case):
        argument = Argument(case(text), case(target), "favor")
        return (
            stance.probabilities([Pair(case(text), case(target))]),
            values.voter_logits([argument]),
            values.voter_logits([Argument(argument.premise)]),
            values.adaptation_loss([argument]),
        )

    assert list(map(torch.equal, outputs(str), outputs(str.upper))) == [ignore_case] * 4

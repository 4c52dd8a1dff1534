"""Generating the target that a text is about."""

from collections.abc import Sequence

from spacy_stance.labels import AGAINST, FAVOR
from spacy_stance.models.stance.generation import Prompt, complete
from spacy_stance.models.stance.settings import Pair
from spacy_stance.models.stance.template_filler import TemplateFiller

MAX_TARGET_TOKENS = 16


def name_targets(network: TemplateFiller, texts: Sequence[str]) -> list[str]:
    """Target prediction needs a stance, so try both sides and keep the likelier target."""
    tokenizer = network.templates.tokenizer
    filled = [
        network.templates.for_target(Pair(text, "x"), side)
        for text in texts
        for side in (FAVOR, AGAINST)
    ]
    # What follows the target in the template, or a control token, ends it.
    stops = [*tokenizer.special_ids, filled[0].output[filled[0].blank.stop]]
    named = complete(
        network.bart,
        network.vocabulary_logits,
        [Prompt(one.source, one.output[: one.blank.start]) for one in filled],
        stops=stops,
        max_tokens=MAX_TARGET_TOKENS,
        never_first=stops + tokenizer.ids(" ") + tokenizer.ids("\n"),
    )
    likelier = map(max, named[::2], named[1::2])
    return [tokenizer.text(completion.tokens).strip() for completion in likelier]

"""Other ways to put a target: as an action, a claim or a question, kept or reversed."""

import random
import re

from research.corpora.records import OPPOSITE

_SAME_TOPIC = (
    "keeping {}",
    "allowing {}",
    "expanding {}",
    "support for {}",
    "protecting {}",
    "We should keep {}",
    "We need {}",
    "{} should be allowed",
    "{} should not be banned",
    "{} should be encouraged",
    "Should we allow {}?",
    "Do you support {}?",
)
_REVERSED_TOPIC = (
    "banning {}",
    "a ban on {}",
    "ending {}",
    "abolishing {}",
    "getting rid of {}",
    "restrictions on {}",
    "opposition to {}",
    "We should stop {}",
    "We should ban {}",
    "{} should be prohibited",
    "{} should not be allowed",
    "Should we do away with {}?",
    "Should {} be banned?",
)
_SAME_CLAIM = ("Do you agree that {}?", "the view that {}", "It is true that {}")
_REVERSED_CLAIM = ("It is not true that {}", "It is wrong to say that {}")
# Each pattern gives the motion's topic, and whether the motion is for it.
_MOTIONS = (
    (r"We should fight for the abolition of (.+)", "{}", False),
    (r"We should subsidize (.+)", "subsidies for {}", True),
    (r"We should limit (.+)", "limits on {}", True),
    (r"We should (?:adopt|introduce|legalize) (.+)", "{}", True),
    (r"We should (?:abandon|abolish|ban|cancel|close|end) (.+)", "{}", False),
    (r"We should (?:fight|oppose|prohibit|stop) (.+)", "{}", False),
    (r"(.+) should be legalized", "{}", True),
    (r"(.+) should be (?:banned|abandoned|ended|a criminal offence)", "{}", False),
    (r"(.+) brings? more harm than good", "{}", False),
)

Labelled = tuple[str, str]


def motion_topic(motion: str, label: str) -> Labelled | None:
    """An argument for "We should ban X" is against X."""
    for pattern, topic, is_for in _MOTIONS:
        if match := re.fullmatch(pattern, motion):
            name = match[1] if match.start(1) else _lowered(match[1])
            return topic.format(name), label if is_for else OPPOSITE[label]
    return None


def topic_form(rng: random.Random, topic: str, label: str, reverse: bool) -> Labelled:
    """The topic in another wording, and the label that it then has."""
    form = rng.choice(_REVERSED_TOPIC if reverse else _SAME_TOPIC)
    target = form.format(topic[0].upper() + topic[1:] if form.startswith("{}") else topic)
    return target, OPPOSITE[label] if reverse else label


def claim_form(rng: random.Random, claim: str, label: str, reverse: bool) -> Labelled:
    """The claim in another wording, and the label that it then has."""
    claim = claim.rstrip(". ")
    should = re.fullmatch(r"(.+?) should (not )?(.+)", claim)
    if should and reverse:
        return f"{should[1]} should {'' if should[2] else 'not '}{should[3]}", OPPOSITE[label]
    if should and not should[2]:
        return f"Should {_lowered(should[1])} {should[3]}?", label
    form = rng.choice(_REVERSED_CLAIM if reverse else _SAME_CLAIM)
    return form.format(_lowered(claim)), OPPOSITE[label] if reverse else label


def _lowered(text: str) -> str:
    return text if text[1:2].isupper() else text[0].lower() + text[1:]

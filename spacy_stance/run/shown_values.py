"""Which of a comment's values a run shows, and what each means in plain words."""

import re
from itertools import islice

from spacy_stance.run.rows import Answer

# The pipe's thresholds are set for F1, so a value can win its vote while being unlikely.
MIN_PROBABILITY = 0.5
# A long letter gets every value of any of its passages, which would say nothing.
MAX_SHOWN = 3
# The shipped model's F1 is under 0.3 on these; see its card.
UNDETECTED = frozenset({"Stimulation", "Hedonism", "Face", "Humility"})
PLAIN_WORDS = {
    "Self-direction: thought": "freedom to think, learn and create",
    "Self-direction: action": "freedom to choose for oneself, and privacy",
    "Achievement": "success, skill and getting things done",
    "Power: dominance": "influence, and who is in charge",
    "Power: resources": "money and wealth",
    "Security: personal": "people's own health, safety and living costs",
    "Security: societal": "a safe and stable society",
    "Tradition": "customs, heritage and faith",
    "Conformity: rules": "following the law and the rules",
    "Conformity: interpersonal": "courtesy, and not upsetting others",
    "Benevolence: caring": "looking after family and neighbours",
    "Benevolence: dependability": "responsibility, and keeping one's word",
    "Universalism: concern": "fairness and equality for everyone",
    "Universalism: nature": "protecting nature and the environment",
    "Universalism: tolerance": "accepting people who are different",
    "Universalism: objectivity": "evidence and reason",
}

_MIN_REASON_WORDS = 2
_WORD = re.compile(r"[^\W\d_]{3,}")
# Grammar, courtesies and verdicts: what a comment can hold without giving any reason.
_NO_REASON = """
about absolutely adopt again against agree agreed ahead all also and any approve approved are awful
back bad but can cannot change comment comments completely concern could council dear definitely
did disagree does doesn don dumb excellent favor favour for from fully get going good great had has
hate have hello here highly his hope horrible how idea isn its just let like love many may member
members more much must never new nope not now object opinion oppose opposed opposition option our
out pass plan please project proposal proposed really regards regulation reject ridiculous rule
rules say scrap she should sincerely sir state stop strong strongly stupid support supported supportive
terrible than thank thanks that the their them then there these they think this those totally urge
very vote want was way were what when which who wholeheartedly whom why will with would write
writing yes you your
"""
_NO_REASON_WORDS = frozenset(_NO_REASON.split())


def gives_reason(text: str, target: str = "") -> bool:
    """Whether a text says more than a verdict on its target."""
    known = _NO_REASON_WORDS | set(_WORD.findall(target.casefold()))
    own = (word for word in _WORD.finditer(text) if word[0].casefold() not in known)
    return len(list(islice(own, _MIN_REASON_WORDS))) == _MIN_REASON_WORDS


def shown_values(text: str, target: str, answer: Answer) -> list[str]:
    """The model finds values in any text, so one that argues for no side gets none."""
    if answer.label == "neutral" or not gives_reason(text, target):
        return []
    return [name for name in answer.score.values if name not in UNDETECTED][:MAX_SHOWN]

import re

import pytest

from spacy_stance.presets import TRAINED, VALUES_PRESET
from spacy_stance.run.rows import Answer, Score
from spacy_stance.run.shown_values import PLAIN_WORDS, UNDETECTED, shown_values

FOUND = ["Humility", "Tradition", "Achievement", "Power: resources", "Security: personal"]


@pytest.mark.parametrize(
    ("text", "label", "shown"),
    [
        ("Keep the market: it has stood for centuries.", "against", FOUND[1:4]),
        ("I STRONGLY oppose the market closure. Thank you!", "against", []),
        ("Terrible idea, please vote no.", "against", []),
        ("The meeting starts at seven in the library.", "neutral", []),
    ],
)
def test_values_need_a_side_and_a_reason(text, label, shown):
    answer = Answer.of(Score(label, [0.1, 0.8, 0.1], None, FOUND))
    assert shown_values(text, "the market closure", answer) == shown


def test_a_value_is_hidden_if_its_card_says_so_and_explained_if_not():
    card = (TRAINED / VALUES_PRESET / "README.md").read_text(encoding="utf-8")
    scores = re.findall(r"^\| ([^|]+) \| (0\.\d+) \| (0\.\d+) \|$", card, re.MULTILINE)
    assert len(scores) == 20
    assert {name for name, *f1 in scores if min(map(float, f1)) < 0.3} == UNDETECTED
    assert {name for name, *_ in scores} - UNDETECTED == PLAIN_WORDS.keys()

import random
from pathlib import Path

import pytest
import srsly

from research.corpora.consultations import (
    Reply,
    Wordings,
    read_rewordings,
    read_written_replies,
)
from research.corpora.reply_forms import VariedForms, ways_to_ask
from spacy_stance.labels import THE_PROPOSAL, framed

CONSULTATIONS = Path(__file__).parents[2] / "assets/consultations"
LONG = "The harbour board has weighed the matter for years. " * 7
WORDINGS = Wordings(
    ["End the tolls.", LONG], ["ending tolls", "the repeal"], "End them?", ["tolls"]
)


def test_a_proposal_too_long_for_a_target_is_given_as_the_proposal():
    assert ways_to_ask(WORDINGS) == [
        framed("End the tolls."), "ending tolls", "the repeal", "End them?", "tolls"
    ]  # fmt: skip
    forms = VariedForms(random.Random(0), ["ferries"], {"tolls": {"names": ["free crossings"]}})
    reply = Reply("They are robbery.", "favor", False, "tolls", WORDINGS)
    records = [forms.record(reply, 9).attributes for _ in range(100)]
    assert {"stance": {THE_PROPOSAL: {"label": "favor"}}, "stance_proposal": LONG} in records
    labels = {t: gold["label"] for one in records for t, gold in one["stance"].items()}
    assert labels["free crossings"] == labels["End the tolls."] == "favor"


def test_every_rewording_belongs_to_a_real_proposal():
    assert (
        read_rewordings(CONSULTATIONS).keys()
        < srsly.read_yaml(CONSULTATIONS / "proposals.yml").keys()
    )


def test_the_length_of_a_written_comment_does_not_give_its_side_away():
    replies = read_written_replies(CONSULTATIONS, "train")
    sides = [r.label for r in replies if len(r.text.split()) >= 65 and r.label != "neutral"]
    assert sides.count("favor") / len(sides) == pytest.approx(0.5, abs=0.08)

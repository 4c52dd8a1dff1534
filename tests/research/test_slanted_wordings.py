import random

import pytest

from research.corpora.consultations import Reply, Wordings
from research.corpora.implied_targets import implied_pairs
from research.corpora.records import StanceRow
from research.corpora.slanted_forms import ContrastedForms, SlantedForms
from spacy_stance.labels import THE_PROPOSAL, framed

LOADED, KEPT = "Gut the harbour's income.", "Keep the tolls as they are."
WORDINGS = Wordings(["End the tolls."], ["ending tolls"], "End them?", ["tolls"], [LOADED], [KEPT])


def asked_under(proposal, text, label="favor", names_subject=True):
    forms = SlantedForms(random.Random(0), ["ferries"], {})
    reply = Reply(text, label, names_subject, "tolls", WORDINGS)
    records = (forms.record(reply, 1) for _ in range(200))
    return {
        (one.text, one.attributes["stance"][THE_PROPOSAL]["label"])
        for one in records
        if one.attributes.get("stance_proposal") == proposal
    }


def test_a_loaded_wording_keeps_the_label_and_may_add_the_writers_verdict():
    texts, labels = zip(*asked_under(LOADED, "Tolls are robbery."), strict=True)
    assert set(labels) == {"favor"}
    assert any("support" in text for text in texts)
    assert not any("oppos" in text for text in texts)


def test_a_neutral_gets_no_verdict():
    assert asked_under(LOADED, "From when?", "neutral") == {("From when?", "neutral")}


def test_the_counter_motion_reverses_a_side():
    assert asked_under(KEPT, "Tolls are robbery.") == {("Tolls are robbery.", "against")}


@pytest.mark.parametrize(
    ("text", "label", "names_subject"),
    [
        ("I support this, as tolls are robbery.", "favor", True),
        ("Long overdue.", "favor", False),
        ("Who sets the tolls?", "neutral", True),
    ],
)
def test_what_might_not_reverse_is_never_put_under_the_counter_motion(text, label, names_subject):
    assert not asked_under(KEPT, text, label, names_subject)


@pytest.mark.parametrize(
    ("text", "countered"), [("Tolls are robbery.", {"against"}), ("I support this.", {None})]
)
def test_one_doc_can_hold_the_plain_the_loaded_and_the_counter_motion(text, countered):
    forms = ContrastedForms(random.Random(0), ["ferries"], {})
    reply = Reply(text, "favor", True, "tolls", WORDINGS)
    golds = (forms.record(reply, 20).attributes["stance"] for _ in range(60))
    both = [gold for gold in golds if framed(LOADED) in gold]
    assert {gold[framed(LOADED)]["label"] for gold in both} == {"favor"}
    labels = {gold.get(framed(KEPT), {}).get("label") for gold in both}
    assert labels == countered | {None}


def test_an_implied_target_comes_from_a_like_post_and_is_not_named():
    rows = [
        StanceRow("Ferries beat bridges.", "ferries", "favor"),
        StanceRow("Keep the boats and the tolls.", "ferries", "favor"),
        StanceRow("Keep the boats and the tolls.", "tolls", "favor"),
        StanceRow("Keep the boats and the tolls.", "bridges", "against"),
        StanceRow("Owls need old barns.", "barns", "favor"),
    ]
    assert implied_pairs(rows, random.Random(0)) == [("Ferries beat bridges.", "tolls")]

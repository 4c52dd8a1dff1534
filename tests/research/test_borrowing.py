import random
from pathlib import Path

import pytest
import spacy
import srsly

from research.corpora import borrowing
from research.corpora.consultations import (
    Reply,
    Wordings,
    read_rewordings,
    read_written_replies,
)
from research.corpora.records import Record, join_corpora, read_texts, write_docs
from research.corpora.reply_forms import VariedForms, ways_to_ask
from spacy_stance.labels import THE_PROPOSAL, framed
from spacy_stance.pipeline.readers import read_examples

CONSULTATIONS = Path(__file__).parents[2] / "assets/consultations"
LONG = "The harbour board has weighed the matter for years. " * 7
WORDINGS = Wordings(
    ["End the tolls.", LONG], ["ending tolls", "the repeal"], "End them?", ["tolls"]
)


def test_a_text_borrows_from_the_most_alike_and_never_what_it_has_a_label_for(monkeypatch):
    monkeypatch.setattr(borrowing, "_NEIGHBOURS", 1)
    monkeypatch.setattr(borrowing, "_REWORDED_SHARE", 0)
    lenders = {
        "Bridge tolls are robbery": ["tolls", "the council"],
        "Ferries make me happy": ["ferries"],
        "Allotments feed families": ["allotments"],
    }
    texts = ["Happy with the ferries", "Those bridge tolls again", "Families love allotments"]
    known = {texts[1]: {"tolls"}, texts[2]: {"allotments"}}
    assert borrowing._with_borrowed(texts, lenders, known, 5, random.Random(0)) == [
        Record(texts[0], {"stance_targets": ["ferries"]}),
        Record(texts[1], {"stance_targets": ["the council"]}),
    ]


def test_a_long_letter_is_asked_about_in_passages_of_whole_sentences():
    letter = " ".join(f"Point {number} is that the bridge costs too much." for number in range(40))
    parts = borrowing._parts(letter, random.Random(0))
    assert len(set(parts)) == 3
    assert all(part in letter and part.startswith("Point") and len(part) < 300 for part in parts)
    assert borrowing._parts("Too dear. Far too dear.", random.Random(0)) == [
        "Too dear. Far too dear."
    ]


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


def test_joined_docs_are_shuffled_and_keep_their_own_gold(tmp_path):
    for name in ("tolls", "ferries"):
        records = [
            Record(f"{name} {' so' * n}", {"stance": {name: "favor"}}, {name: n}) for n in range(9)
        ]
        write_docs(records, tmp_path / f"{name}.spacy")
    parts, joined = [tmp_path / "tolls.spacy", tmp_path / "ferries.spacy"], tmp_path / "all.spacy"
    assert join_corpora(parts, joined) == 18
    in_order = [text for part in parts for text in read_texts(part)]
    assert read_texts(joined) != in_order
    assert sorted(read_texts(joined)) == sorted(in_order)
    for doc in (example.reference for example in read_examples(spacy.blank("en"), str(joined))):
        assert doc.cats == {doc[0].text: doc.text.count("so")}
        assert list(doc.user_data["._.", "stance", None, None]) == [doc[0].text]

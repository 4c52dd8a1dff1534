"""Every comment here is invented."""

import csv
import json
import random
import re
from pathlib import Path

import openpyxl
import pytest
import srsly

from research.agreement import agreement_and_kappa, agreement_tables
from research.corpora import comment_files, consultation_tests, conversion
from research.corpora.comment_files import RealComment, read_real_comments
from research.corpora.consultations import (
    Reply,
    Wordings,
    read_real_replies,
    read_written_replies,
)
from research.corpora.own_labels import OwnLabels
from research.corpora.records import read_texts
from research.corpora.reply_forms import ReplyForms, passages_of
from spacy_stance.errors import InputError
from spacy_stance.labels import STANCES, framed

OWN = OwnLabels.inside(Path(__file__).parents[2] / "assets")
LETTER = "Thank you for asking. Keep the nuts off planes."


def write_table(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "comments"
    for proposal, (name, column) in comment_files._PLAIN_FILES.items():
        write_table(folder / name, [column], [f"On {proposal}."], [f"On  {proposal}. "], [" "])
    signed = "Yes &amp; soon.<br/>Write to a.b@example.org or call (555) 010-0199, by 2031."
    (folder / "stem-opt-extension.json").write_text(
        json.dumps({"documents": [{"commentText": signed}, {}]})
    )
    write_table(
        folder / "frederick-school-redistricting.xlsx",
        ["Option", "Comments"],
        ["B", "Too far to walk."],
        ["AB", "Neither."],
    )
    write_table(
        folder / "richmond-transport.xlsx",
        ["Project Description", "Comments"],
        ["Widen Elm Road", "Long overdue."],
        ["Widen Elm Road", "Cyclists need room too."],
        ["A bike lane on Oak Road", "Waste of money."],
        [None, "Which project?"],
    )
    write_table(
        folder / "regulationroom-airline-rights.csv",
        ["rule_name", "comment_number", "proposition_number", "text"],
        ["apr", 1, 10, "Tenth."],
        ["hm", 1, 1, "My lender lost it."],
        ["apr", 2, 1, "No peanuts, please."],
        ["apr", 1, 2, "Second."],
    )
    return folder.parent


def comments_on(data, *proposals):
    return [comment for comment in read_real_comments(data) if comment.proposal in proposals]


def test_addresses_and_phone_numbers_are_masked(data):
    (comment,) = comments_on(data, "stem-opt")
    assert comment.text == "Yes & soon. Write to [email] or call [phone], by 2031."


def test_copies_and_blank_cells_are_dropped(data):
    assert comments_on(data, "coal-ash") == [RealComment("coal-ash", "On coal-ash.")]


def test_rows_on_cycling_are_dropped(data):
    assert comments_on(data, "transport-projects") == [
        RealComment("transport-projects", "Long overdue.", "Widen Elm Road")
    ]


def test_regulation_rooms_sentences_are_joined_in_numerical_order(data):
    found = comments_on(data, "airline-rights", "peanut-ban", "mortgage-servicing")
    assert {comment.proposal: comment.text for comment in found} == {
        "airline-rights": "Second. Tenth.",
        "peanut-ban": "No peanuts, please.",
        "mortgage-servicing": "My lender lost it.",
    }


@pytest.fixture
def labelled(data, tmp_path):
    """The project's own proposals, with a label for each invented comment."""
    (tmp_path / "proposals.yml").write_bytes((OWN.consultations / "proposals.yml").read_bytes())
    label = {"label": "favor", "names_subject": True, "gives_reason": False}
    lines = [
        {"key": comment.key, **label}
        | ({"passages": [[0, 3, "against"]]} if comment.proposal == "peanut-ban" else {})
        for comment in read_real_comments(data)
    ]
    srsly.write_jsonl(tmp_path / "labels.jsonl", lines)
    return tmp_path


def test_a_dev_proposal_is_never_trained_on(data, labelled):
    train, dev = (read_real_replies(data, labelled, split) for split in ("train", "dev"))
    held_out = {reply.consultation for reply in dev}
    assert held_out == {"peanut-ban", "alcohol-facts", "snap-work"}
    assert not held_out & {reply.consultation for reply in train}
    assert len(train) + len(dev) == len(read_real_comments(data))


def test_written_replies_keep_dev_proposals_out_of_training():
    train, dev = (read_written_replies(OWN.consultations, split) for split in ("train", "dev"))
    real = srsly.read_yaml(OWN.consultations / "proposals.yml").values()
    held_out = {reply.wordings.proposal[0] for reply in dev}
    assert held_out
    held_out |= {listed["proposal"][0] for listed in real if listed.get("dev")}
    assert not held_out & {reply.wordings.proposal[0] for reply in train}


def test_a_project_fills_its_wordings(data, labelled):
    replies = read_real_replies(data, labelled, "train")
    (reply,) = (one for one in replies if one.consultation == "transport-projects")
    assert reply.wordings.proposal[0] == reply.wordings.names[0] == "Widen Elm Road"


def test_letters_and_comments_are_separate_dev_sets(data, labelled):
    conversion.convert_real_replies(data, OWN._replace(consultations=labelled), labelled)
    assert read_texts(labelled / "letters-dev.spacy") == ["No peanuts, please."]
    assert set(read_texts(labelled / "comments-dev.spacy")) == {
        "On alcohol-facts.",
        "On snap-work.",
    }


def test_a_label_that_fits_no_comment_is_refused(data, labelled):
    with (labelled / "labels.jsonl").open("a") as file:
        file.write(json.dumps({"key": "0" * 16, "label": "favor"}))
    with pytest.raises(InputError, match="1 labels .* fit no comment"):
        read_real_replies(data, labelled, "train")


WORDINGS = Wordings(
    ["Close the quay.", "The quay would shut."],
    ["closing the quay", "the closure"],
    "Should the quay close?",
    ["an open quay"],
)


def drawn(names_subject):
    """Whether the proposal is in view, the target and its gold, over many docs of one comment."""
    forms = ReplyForms(random.Random(0), ["street markets"])
    reply = Reply("I oppose this.", "against", names_subject, "quay", WORDINGS)
    records = [forms.record(reply, 20).attributes for _ in range(300)]
    return [
        (record.get("stance_proposal"), target, gold)
        for record in records
        for target, gold in record["stance"].items()
    ]


@pytest.mark.parametrize(("names_subject", "in_view"), [(False, {True}), (True, {True, False})])
def test_a_reversed_target_needs_the_subject_or_the_proposal(names_subject, in_view):
    reverse = [one for one in drawn(names_subject) if one[1] == "an open quay"]
    assert {proposal is not None for proposal, _, _ in reverse} == in_view
    assert {gold["label"] for _, _, gold in reverse} == {"favor"}


@pytest.mark.parametrize("names_subject", [False, True])
def test_the_proposal_itself_is_never_reversed(names_subject):
    asked = drawn(names_subject)
    assert {proposal for proposal, _, _ in asked} == {None, *WORDINGS.proposal}
    assert {gold.get("knowledge") for _, _, gold in asked} == {None, *WORDINGS.proposal}
    assert {framed(proposal) for proposal in WORDINGS.proposal} < {target for _, target, _ in asked}
    others = {target for _, target, gold in asked if gold["label"] != "against"}
    assert others == {"an open quay", "street markets"}
    assert {target for _, target, _ in asked if "open quay" in target} == {"an open quay"}


def test_a_passage_has_its_own_label_and_names_no_subject():
    cuts = ((0, 22, "neutral"), (22, len(LETTER), "favor"))
    letter = Reply(LETTER, "favor", True, "peanut-ban", WORDINGS, passages=cuts)
    assert [passage[:3] for passage in passages_of(letter)] == [
        ("Thank you for asking.", "neutral", False),
        ("Keep the nuts off planes.", "favor", False),
    ]


def test_praise_for_the_monuments_is_against_the_proposal(tmp_path):
    header, folder = ["comment", "Sentiment"], tmp_path / "monuments"
    write_table(folder / "cwp-sample.csv", header, ["Keep.", "Positive"], ["Hm.", "Neutral"])
    write_table(folder / "expanded_sample-labelled.csv", header, ["Shrink.", "negative"])
    judged = consultation_tests.read_monuments(tmp_path)
    assert dict(judged) == {"Keep.": "against", "Hm.": None, "Shrink.": "favor"}


def test_a_scored_sample_is_seeded_and_has_distinct_texts(monkeypatch):
    sides = ("favor", "against", None)
    rows = [consultation_tests.Judged(f"{s} {n % 120}", s) for s in sides for n in range(600)]
    monkeypatch.setitem(consultation_tests.READERS, "monuments", lambda _: rows)
    sample, again = (consultation_tests.scored_sample(Path(), "monuments") for _ in range(2))
    assert sample == again
    assert len(set(sample)) == 150
    assert [row.label for row in sample] == ["favor"] * 40 + ["against"] * 110


@pytest.mark.parametrize("name", ["labels", "second-labels"])
def test_the_labels_of_comments_hold_no_text(name):
    lines = list(srsly.read_jsonl(OWN.consultations / f"{name}.jsonl"))
    assert lines
    for line in lines:
        assert re.fullmatch("[0-9a-f]{16}", line.pop("key"))
        assert line.pop("label") in STANCES
        for start, end, label in line.pop("passages", []):
            assert 0 <= start < end and label in STANCES
        assert {key: type(value) for key, value in line.items()} == {
            "names_subject": bool,
            "gives_reason": bool,
        }


def test_the_targets_of_tweets_are_phrases_and_not_tweets():
    lines = list(srsly.read_jsonl(OWN.tweet_targets))
    assert lines
    for line in lines:
        assert re.fullmatch("[0-9a-f]{16}", line.pop("key"))
        assert line.keys() <= set(STANCES)
        for target in (target for own in line.values() for target in own):
            assert len(target.split()) <= 12 and not re.search("[@#]|http", target), target


def test_kappa_of_a_table_worked_by_hand():
    # 70% agree, and chance would give 0.5 * 0.6 + 0.5 * 0.4.
    first, second = "y" * 25 + "n" * 25, "y" * 20 + "n" * 5 + "y" * 10 + "n" * 15
    assert agreement_and_kappa(first, second) == pytest.approx((0.7, 0.4))


def test_agreement_pairs_labels_by_key_and_passages_by_place(tmp_path):
    def write(name, *lines):
        items = [
            {"key": key, "label": label, "passages": [[i, i + 1, one] for i, one in enumerate(own)]}
            for key, label, *own in lines
        ]
        srsly.write_jsonl(tmp_path / f"{name}.jsonl", items)

    write("labels", ("a", "favor", "neutral", "favor"), ("b", "against"), ("c", "neutral"))
    write("second-labels", ("b", "against"), ("a", "favor", "neutral", "against"))
    rows = agreement_tables(tmp_path).splitlines()
    assert rows[2:4] == [
        "| Comments | 2 | 100.0% | 1.00 | 0 |",
        "| Passages | 2 | 50.0% | 0.33 | 1 |",
    ]
    assert "| Comments, all | 3 | 1 | 1 | 1 |" in rows
    write("second-labels", ("a", "favor", "neutral"))
    with pytest.raises(InputError, match="different passages"):
        agreement_tables(tmp_path)

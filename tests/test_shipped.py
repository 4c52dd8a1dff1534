"""The shipped weights, end to end."""

import csv
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import spacy

from spacy_stance import analyze
from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.presets import REASONS_PRESET, STANCE_PRESETS, TRAINED, VALUES_PRESETS

pytestmark = pytest.mark.shipped
ROOT = Path(__file__).parents[1]
OPINION = "Closing the swimming pool would be a terrible mistake, and I oppose it."
CHARGE = "The council would charge drivers to enter the town centre."
BACKGROUND = (
    "The town lies on the east bank of the river. Its market is held on Thursdays. "
    "The railway station opened in 1871 and has two platforms. "
)


@pytest.fixture(scope="module", params=STANCE_PRESETS)
def nlp(request):
    config = {"components.stance.preset": request.param, "components.stance.evidence": True}
    return spacy.load("spacy_stance", config=config, exclude=["values"])


def asking(nlp, text, *targets):
    doc = nlp.make_doc(text)
    doc._.stance_targets = list(targets)
    return doc


@pytest.mark.parametrize("page", ["README.md", "docs/pipes.md", "docs/python.md"])
def test_the_examples_in_the_docs(page):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL
    )
    assert any("assert" in block for block in blocks)
    exec("\n".join(blocks), {})


@pytest.mark.parametrize(
    "name", [*STANCE_PRESETS, *VALUES_PRESETS.values(), REASONS_PRESET, "headings"]
)
def test_each_model_is_pinned_and_has_its_card(name):
    checkpoint = Checkpoint.read(TRAINED / name)
    assert re.fullmatch("[0-9a-f]{40}", checkpoint.settings["revision"])
    assert checkpoint.sha256 in (TRAINED / name / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("preset", VALUES_PRESETS)
def test_a_plain_appeal_gets_its_value_above_the_others(preset):
    appeals = {
        "The quarry would poison the river and destroy rare habitats.": "Universalism: nature",
        "Our ancestors kept this religious custom for centuries.": "Tradition",
        "Adults should be free to choose for themselves.": "Self-direction: action",
    }
    nlp = spacy.blank("en")
    nlp.add_pipe("values", config={"preset": preset})
    for text, value in appeals.items():
        doc = nlp(text)
        assert value in doc._.values
        assert max(appeals.values(), key=doc.cats.get) == value


def test_one_by_one_equals_a_batch_in_two_processes(nlp):
    def docs():
        yield asking(nlp, OPINION, "closing the swimming pool", "space travel")
        yield asking(nlp, "", "space travel")
        yield asking(nlp, BACKGROUND, "the railway station")

    def scores(processed):
        return [p for doc in processed for r in doc._.stance.values() for p in r["scores"].values()]

    alone = [nlp(doc) for doc in docs()]
    labels = [result["label"] for doc in alone for result in doc._.stance.values()]
    assert labels == ["against", "neutral", "neutral"]
    assert scores(nlp.pipe(docs())) == pytest.approx(scores(alone), abs=1e-4)
    assert scores(nlp.pipe(docs(), n_process=2, batch_size=2)) == pytest.approx(
        scores(alone), abs=1e-4
    )


def answering(nlp, text, proposal):
    doc = nlp.make_doc(text)
    doc._.stance_proposal = proposal
    return nlp(doc)._.stance["the proposal"]


def share_right(nlp, fixture, kind=None):
    with (ROOT / "tests/fixtures" / fixture).open(encoding="utf-8", newline="") as file:
        cases = [case for case in csv.DictReader(file) if case.get("kind") == kind]
    right = [answering(nlp, c["text"], c["proposal"])["label"] == c["label"] for c in cases]
    return sum(right) / len(right)


def is_accurate(nlp):
    return nlp.config["components"]["stance"]["preset"] == "accurate"


def test_a_floor_on_comments_that_read_like_real_ones(nlp):
    assert share_right(nlp, "replies.csv") >= (0.85 if is_accurate(nlp) else 0.7)


@pytest.mark.parametrize("kind", ["loaded", "neutral"])
def test_loaded_wordings_and_remarks_that_take_no_side(nlp, kind):
    assert share_right(nlp, "hard_replies.csv", kind) >= 0.75


def test_demanding_a_change_opposes_keeping_things_as_they_are(nlp):
    if not is_accurate(nlp):
        pytest.skip("The docs warn that `fast` gets these wrong.")
    assert share_right(nlp, "hard_replies.csv", "kept") == 1


def test_letter_case_changes_nothing(nlp):
    results = [answering(nlp, case(OPINION), CHARGE) for case in (str, str.upper, str.title)]
    assert results[0] == results[1] == results[2]


def test_a_description_explains_a_name(nlp, monkeypatch):
    known = {"Measure 12": "Measure 12 would close the swimming pool."}
    monkeypatch.setattr(nlp.get_pipe("stance"), "knowledge", lambda targets: known)
    assert nlp(asking(nlp, OPINION, "Measure 12"))._.stance["Measure 12"]["label"] == "against"


def test_a_long_letter_is_read_for_its_writers_own_position(nlp):
    position = "We urge the council to withdraw the charge, which would ruin our members."
    text = (
        "We appreciate the opportunity to comment, and thank the council for its work. "
        f"{BACKGROUND * 5}Campaigners claim that the charge is a wonderful idea. "
        f"{BACKGROUND * 5}{position}"
    )
    result = answering(nlp, text, CHARGE)
    assert result["windows"] > 1
    assert result["label"] == "against"
    assert text[result["evidence"]["start"] : result["evidence"]["end"]] == position


def test_without_a_target_the_model_names_the_subject(nlp):
    (target,) = nlp("Build the high-speed line now.")._.stance
    assert "speed" in target.lower()


def test_one_sentence_decides_a_long_text(nlp):
    text = f"{BACKGROUND * 8}{OPINION} {BACKGROUND * 8}"
    (result,) = nlp(asking(nlp, text, "closing the swimming pool"))._.stance.values()
    assert result["windows"] > 1
    assert result["label"] == "against"
    assert text[result["evidence"]["start"] : result["evidence"]["end"]] == OPINION


def test_analyze_accounts_for_every_example_comment(tmp_path):
    arguments = ["--proposal", CHARGE, "--preset", "fast", "-o", tmp_path / "run"]
    command = [sys.executable, "-m", "spacy_stance.cli", "analyze"]
    subprocess.run([*command, ROOT / "assets/examples/comments.csv", *arguments], check=True)
    with (tmp_path / "run/results.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["row"]) for row in rows] == list(range(1, 61))
    assert all(bool(row["stance"]) == (row["status"] == "scored") for row in rows)
    assert [row["stance"] for row in rows[:2]] == ["favor", "against"]
    with (tmp_path / "run/reasons.csv").open(encoding="utf-8-sig", newline="") as file:
        reasons = list(csv.DictReader(file))
    assert {line["side"] for line in reasons} == {"favor", "against"}
    assert all(line["definition"] and int(line["letters"]) for line in reasons)
    with (tmp_path / "run/replies.csv").open(encoding="utf-8-sig", newline="") as file:
        replies = {(line["kind"], line["row"]) for line in csv.DictReader(file)}
    assert replies >= {("question", "3"), ("more_time", "54"), ("change", "58")}


def test_a_runs_student_gives_the_stances_that_people_would():
    verdicts = {
        "favor": ["I support the charge.", "Good plan.", "Yes, please do it.", "Long overdue."],
        "against": ["I oppose the charge.", "Bad plan.", "No, please don't.", "Scrap it."],
    }
    ways = ["walk", "drive", "cycle", "take the bus", "take the train"]
    days = ["daily", "weekly", "to work", "to school", "to the shops"]
    sides = {
        f"I {way} {day}{since}. {verdict}": side
        for side, own in verdicts.items()
        for verdict, way, day, since in product(own, ways, days, ["", " now"])
    }
    run = analyze(list(sides), proposal=CHARGE, values=False, reasons=False)
    taught = run.to_pandas().query("answered_by == 'student'")
    assert len(taught) > 100
    assert (taught["stance"] == taught["text"].map(sides)).mean() >= 0.98
    assert taught["evidence"].isin(verdicts["favor"] + verdicts["against"]).mean() >= 0.9

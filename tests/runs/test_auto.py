"""The preset `auto`, on real pipes whose networks answer by keywords."""

import pickle
import zlib
from pathlib import Path

import pytest
import spacy
import torch

from spacy_stance import api, open_run
from spacy_stance.errors import InputError
from spacy_stance.labels import STANCES
from spacy_stance.models.stance.settings import Pair
from spacy_stance.pipeline import predictor
from spacy_stance.scoring import cascade, job, teaching
from spacy_stance.scoring.teaching import MIN_TEXTS

FAVOR, AGAINST, NEUTRAL = [0.98, 0.01, 0.01], [0.01, 0.98, 0.01], [0.02, 0.02, 0.96]
TOLL = ["--target", "the toll"]
VERBS = ("support", "oppose", "support", "dislike", "support", "weigh")


def answer(pair):
    """Nothing in the words tells what it makes of "weigh", or of anything under "a riddle"."""
    if "weigh" in pair.text or pair.target == "a riddle":
        return FAVOR if zlib.crc32(pair.text.encode()) % 2 else AGAINST
    if "oppose" in pair.text or "dislike" in pair.text:
        return AGAINST
    return FAVOR if "support" in pair.text else NEUTRAL


def comments(count, verbs=VERBS):
    lines = (f"Good day. I {verbs[i % len(verbs)]} toll {i}. Yours truly." for i in range(count))
    return [["comment"], *([line] for line in lines)]


def as_accurate(row):
    scores = answer(Pair(row["comment"], row["target"]))
    return STANCES[scores.index(max(scores))]


@pytest.fixture(scope="module")
def pipelines(tiny_pipeline):
    return {
        "fast": spacy.load(tiny_pipeline),
        "accurate": spacy.load(tiny_pipeline, exclude=["values"]),
    }


@pytest.fixture(autouse=True)
def asked(pipelines, monkeypatch):
    """The pairs that each network has read."""
    pairs = {"fast": [], "accurate": []}
    for name in pairs:

        def probabilities(batch, name=name):
            pairs[name] += batch
            return torch.tensor(list(map(answer, batch)), dtype=torch.double)

        network = pipelines[name].get_pipe("stance").shim.network
        monkeypatch.setattr(network, "probabilities", probabilities)

    def load(choice):
        pipelines[choice.name].get_pipe("stance").evidence = choice.evidence
        return pipelines[choice.name]

    monkeypatch.setattr(predictor, "load_pipeline", load)
    return pairs


@pytest.fixture
def run(cli):
    def analyze(*extra, output="run", fails=False):
        return cli("analyze", "in.csv", *(extra or TOLL), "-o", output, fails=fails)

    return analyze


def texts(pairs, target="the toll"):
    return [pair.text for pair in pairs if pair.target == target]


def outputs(folder):
    return [Path(folder, name).read_bytes() for name in ("results.csv", "report.html", "run.json")]


def report():
    return Path("run/report.html").read_text(encoding="utf-8")


def test_the_student_answers_where_it_is_sure_and_accurate_the_rest(run, write, read, asked):
    write(comments(600))
    run()
    rows = read()
    assert [row["stance"] for row in rows] == list(map(as_accurate, rows))
    taught = [row for row in rows if row["answered_by"] == "student"]
    assert len(taught) > 200
    assert {row["answered_by"] for row in rows if "weigh" in row["comment"]} == {"accurate"}
    assert all(row["evidence"] == row["comment"].split(". ")[1] + "." for row in taught)
    previewed = len(texts(asked["accurate"])) - (600 - len(taught))
    assert 0 <= previewed <= predictor.TEXTS_PER_STEP
    audit = open_run("run").manifest["audits"]["the toll"]
    assert (audit["contradicted"], audit["trusted"]) == (0, True)
    assert f"gave the other {len(taught)}, where it was sure" in report()
    assert f"contradicted 0 of {audit['texts']} such answers" in report()


def test_a_step_carries_its_student_to_another_process(run, write, monkeypatch):
    write(comments(600))
    run()
    steps = job.pending_steps
    sent = lambda *given: (pickle.loads(pickle.dumps(step)) for step in steps(*given))  # noqa: E731
    monkeypatch.setattr(job, "pending_steps", sent)
    run(output="sent")
    assert outputs("sent")[0] == outputs("run")[0]


def test_the_sample_for_people_meets_the_student_as_often_as_the_run_does(run, write, read, cli):
    write(comments(600))
    run()
    cli("sample", "run", "--size", "60")
    by_text = {row["comment"]: row["answered_by"] == "student" for row in read()}
    sampled = [by_text[row["text"]] for row in read("run/sample.csv")]
    assert sum(sampled) / 60 == pytest.approx(sum(by_text.values()) / 600, abs=0.15)


def test_a_target_that_the_student_cannot_learn_goes_to_accurate_whole(run, write, read):
    write(comments(MIN_TEXTS))
    run(*TOLL, "--target", "a riddle")
    rows = read()
    assert [row["stance"] for row in rows] == list(map(as_accurate, rows))
    assert {row["target"] for row in rows if row["answered_by"] == "student"} == {"the toll"}


def test_a_student_that_fails_its_audit_answers_nothing(run, write, read, monkeypatch):
    monkeypatch.setattr(teaching, "lowest_threshold", lambda *_: 0)
    monkeypatch.setattr(teaching, "_LEAST_SURE", 0)
    write(comments(MIN_TEXTS))
    run("--target", "a riddle")
    audit = open_run("run").manifest["audits"]["a riddle"]
    assert audit["contradicted"] > 2 and not audit["trusted"]
    assert {row["answered_by"] for row in read()} == {"accurate"}


@pytest.mark.parametrize(
    "rows", [comments(MIN_TEXTS - 1), comments(600, ["support"] * 99 + ["oppose"])]
)
def test_few_texts_or_few_of_a_side_get_no_student(run, write, read, rows):
    write(rows)
    run()
    assert {row["answered_by"] for row in read()} == {"accurate"}
    assert "“accurate” answered for every text" in report()


def test_a_form_letter_with_many_copies_is_left_to_accurate(run, write, read):
    rows = comments(600)
    write(rows + rows[1:13] * 40)
    run()
    assert {row["answered_by"] for row in read()[:12]} == {"accurate"}
    assert "student" in {row["answered_by"] for row in read()}


def test_without_reasons_the_student_gives_the_same_stances(run, write, read):
    write(comments(MIN_TEXTS))
    run()
    run(*TOLL, "--no-reasons", output="bare")
    both = [
        [(r["answered_by"], r["p_favor"]) for r in read(f"{own}/results.csv")]
        for own in ("run", "bare")
    ]
    assert both[0] == both[1]
    assert not any(row["reasons"] for row in read("bare/results.csv"))


@pytest.mark.parametrize("background", [1, 150])
def test_fast_finds_the_evidence_for_the_label_of_accurate(run, write, read, asked, background):
    text = "The report counts the ferries. " * background + "I dislike the toll. Good day."
    write([["comment"], [text]])
    run()
    assert (read()[0]["stance"], read()[0]["evidence"]) == ("against", "I dislike the toll.")
    assert "I dislike the toll." in texts(asked["fast"])
    assert "I dislike the toll." not in texts(asked["accurate"])
    assert all(len(own) == len(set(own)) for own in asked.values())


def test_values_are_those_of_a_single_preset(run, write, pipelines, monkeypatch):
    # Every value wins its vote, and is likely.
    fitted = pipelines["fast"].get_pipe("values").shim.network.fitted
    monkeypatch.setitem(fitted, "thresholds", [[1e-9] * 3] * 3)
    monkeypatch.setitem(fitted, "calibration", {"slope": [0] * 3, "bias": [3, 2, 1]})
    write([["comment"], *([f"I support ferries to honour our old customs, {i}."] for i in "abc")])
    run()
    run(*TOLL, "--preset", "fast", output="fast")
    values = [open_run(name).to_pandas()["values"].tolist() for name in ("run", "fast")]
    assert all(values[0]) and values[0] == values[1]


def test_a_form_letter_costs_only_what_differs(run, write, asked):
    letter = " ".join(f"Page {i} of the report counts the ferries." for i in range(60))
    write([["comment"], *([f"{letter} I support the toll on road {i}."] for i in range(40))])
    run(*TOLL, "--preset", "fast")
    read_by_fast = texts(asked["fast"])
    assert sum("Page 0 " in text for text in read_by_fast) == 1
    assert sum(map(len, read_by_fast)) < 6 * len(letter)


@pytest.mark.parametrize("last_step", [3, 12])
def test_a_stopped_run_ends_as_an_unbroken_one(run, write, asked, monkeypatch, last_step):
    write(comments(600))
    run(output="unbroken")
    score, steps = cascade.Cascade.score, iter(range(99))

    def stopping(*given):
        if next(steps) == last_step:
            raise InputError("Stopped.")
        return score(*given)

    monkeypatch.setattr(cascade.Cascade, "score", stopping)
    run(fails=True)
    assert "likely to end" in report()
    run()
    assert outputs("run") == outputs("unbroken")
    asked["accurate"].clear()
    run()
    assert not asked["accurate"]
    assert outputs("run") == outputs("unbroken")


def test_added_rows_get_a_new_lesson(run, write, read):
    before = comments(MIN_TEXTS, ["support", "oppose"])
    write(before)
    run()
    write(before + comments(1200, ["support", "oppose", "weigh"])[MIN_TEXTS + 1 :])
    run()
    rows = read()
    assert [row["stance"] for row in rows] == list(map(as_accurate, rows))
    assert sum(row["answered_by"] == "student" for row in rows[MIN_TEXTS:]) > 200


def test_a_foreign_text_that_a_person_has_labelled_is_never_scored(
    run, cli, write, read, asked, label_sheet
):
    foreign = "Je suis tout à fait contre ce péage, parce que nous payons déjà trop de taxes."
    write([*comments(MIN_TEXTS), [foreign]])
    run()
    cli("sample", "run", "--other-languages")
    (line,) = read("run/other-languages.csv")
    write([list(line), list((line | {"label": "against"}).values())], "run/other-languages.csv")
    cli("sample", "run", "--size", "30")
    label_sheet()
    cli("estimate", "run")
    write([*comments(MIN_TEXTS), [foreign], ["I oppose it too."]])
    run()
    assert (read()[-2]["stance"], read()[-2]["answered_by"]) == ("against", "")
    assert foreign not in texts(asked["accurate"])


def test_the_other_commands_take_such_a_run(run, cli, write, survey, label_sheet):
    write(survey(MIN_TEXTS))
    run()
    cli("sample", "run")
    label_sheet()
    assert "Macro-F1    1.000" in cli("evaluate", "run")
    for command in ("learn", "estimate", "report"):
        cli(command, "run")
    assert "where it was sure" in report()


def test_evaluate_scores_a_file_with_accurate(cli, write, survey, asked):
    rows = [[text, "pro" if "support" in text else "con"] for (text,) in survey(40)[1:]]
    write([["text", "label"], *rows])
    assert "Macro-F1    1.000" in cli("evaluate", "in.csv", *TOLL)
    assert (len(asked["accurate"]), len(asked["fast"])) == (40, 0)


@pytest.mark.parametrize(("begun", "default"), [("accurate", "auto"), ("auto", "accurate")])
def test_a_folder_keeps_its_preset_when_the_default_changes(
    run, write, survey, monkeypatch, begun, default
):
    write(survey(4))
    run(*TOLL, "--preset", begun)
    monkeypatch.setattr(api, "ANALYZE_PRESET", default)
    for extra in ([], ["--overwrite"]):
        run(*TOLL, *extra)
        assert open_run("run").manifest["settings"]["model"] == begun
    assert f"model was {begun!r}" in run(*TOLL, "--preset", default, fails=True)


def test_what_takes_one_model_refuses_it(run, cli, write, survey):
    write(survey(4))
    refusal = cli("adapt", "in.csv", *TOLL, "--preset", "auto", "-o", "model", fails=True)
    assert "`adapt` takes one" in refusal
    with pytest.raises(InputError, match="the stance pipe takes one"):
        spacy.blank("en").add_pipe("stance", config={"preset": "auto"})

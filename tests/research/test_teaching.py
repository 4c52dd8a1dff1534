import pytest
import spacy
from typer.testing import CliRunner

from research.corpora.records import Record, write_docs
from research.steps import app
from research.teaching import answer_questions, label_sentences
from spacy_stance.errors import InputError
from spacy_stance.pipeline.training.readers import read_examples

FERRIES = "I warmly welcome more ferries on the river this year."
TOLLS = "Nobody in this town wants these tolls on the bridge."


def corpus_of(text, folder):
    gold = {"ferries": "favor", "tolls": "against", "allotments": "neutral"}
    write_docs([Record(text, {"stance": gold})], folder / "in.spacy")
    return str(folder / "in.spacy")


def test_each_sentence_gets_the_teachers_scores_for_its_own_targets(tiny_pipeline, tmp_path):
    corpus, output = corpus_of(f"{FERRIES} Ferries! {TOLLS}", tmp_path), tmp_path / "out.spacy"
    assert label_sentences(tiny_pipeline, corpus, output, 10, "auto") == 2
    nlp = spacy.load(tiny_pipeline)
    taught = read_examples(nlp, str(output))
    asked = {eg.text: list(eg.reference._.stance) for eg in taught}
    assert asked == {FERRIES: ["ferries"], TOLLS: ["tolls"]}
    for example in taught:
        (answer,) = nlp(example.predicted)._.stance.values()
        (pair,) = nlp.get_pipe("stance").labelled_pairs(example.reference)
        assert pair.gold == pytest.approx(tuple(answer["scores"].values()), abs=1e-5)
    assert label_sentences(tiny_pipeline, corpus, output, 1, "auto") == 1


def test_a_corpus_with_nothing_to_teach_is_refused(tiny_pipeline, tmp_path):
    with pytest.raises(InputError, match="several sentences"):
        label_sentences(
            tiny_pipeline, corpus_of(FERRIES, tmp_path), tmp_path / "out.spacy", 10, "auto"
        )


def test_a_question_gets_the_teachers_scores_and_teaches_no_naming(tiny_pipeline, tmp_path):
    write_docs([Record(TOLLS, {"stance_targets": ["tolls", "ferries"]})], tmp_path / "in.spacy")
    output, nlp = tmp_path / "out.spacy", spacy.load(tiny_pipeline)
    assert answer_questions(tiny_pipeline, str(tmp_path / "in.spacy"), output, "auto") == 2
    (example,) = read_examples(nlp, str(output))
    answers = nlp(example.predicted)._.stance
    pairs = nlp.get_pipe("stance").labelled_pairs(example.reference)
    for pair, answer in zip(pairs, answers.values(), strict=True):
        assert pair.gold == pytest.approx(tuple(answer["scores"].values()), abs=1e-5)
    assert [pair[-1] for pair in pairs] == [False, False]


def teach_with(settings, folder, *arguments):
    (folder / "student.cfg").write_text(settings)
    words = map(str, [*arguments, "--config", folder / "student.cfg"])
    result = CliRunner().invoke(app, list(words), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize(("command", "section"), [("teach", "teaching"), ("answer", "answering")])
def test_the_students_config_has_the_teacher_calibrated_first(
    tiny_pipeline, corpus, tmp_path, command, section
):
    teacher = tmp_path / "model-last"
    spacy.load(tiny_pipeline, exclude=["values"]).to_disk(teacher)
    dev = (corpus / "stance-dev.spacy").as_posix()
    settings = f'[{section}]\npairs = 1\ncalibrate_on = ["{dev}@9"]\n'
    texts, output = corpus_of(f"{FERRIES} {TOLLS}", tmp_path), tmp_path / "out.spacy"
    pairs = 1 if command == "teach" else 3
    assert f"{pairs} pairs" in teach_with(settings, tmp_path, command, teacher, texts, output)
    tuned = spacy.load(tmp_path / "tuned")
    (example,) = read_examples(tuned, str(output))
    taught, answers = example.reference._.stance, tuned(example.predicted)._.stance
    assert tuned.get_pipe("stance").calibration["temperature"] != 1
    assert len(taught) == pairs
    for target, own in taught.items():
        assert own["scores"] == pytest.approx(answers[target]["scores"], abs=1e-5)

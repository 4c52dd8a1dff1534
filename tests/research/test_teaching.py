import pytest
import spacy

from research.corpora.records import Record, write_docs
from research.evaluation import read_examples
from research.teaching import teach
from spacy_stance.errors import InputError

FERRIES = "I warmly welcome more ferries on the river this year."
TOLLS = "Nobody in this town wants these tolls on the bridge."


def corpus_of(text, folder):
    gold = {"ferries": "favor", "tolls": "against", "allotments": "neutral"}
    write_docs([Record(text, {"stance": gold})], folder / "in.spacy")
    return str(folder / "in.spacy")


def test_each_sentence_gets_the_teachers_scores_for_its_own_targets(tiny_pipeline, tmp_path):
    corpus, output = corpus_of(f"{FERRIES} Ferries! {TOLLS}", tmp_path), tmp_path / "out.spacy"
    assert teach(tiny_pipeline, corpus, output, 10, "auto") == 2
    nlp = spacy.load(tiny_pipeline)
    taught = read_examples(nlp, str(output))
    asked = {eg.text: list(eg.reference._.stance) for eg in taught}
    assert asked == {FERRIES: ["ferries"], TOLLS: ["tolls"]}
    for example in taught:
        (answer,) = nlp(example.predicted)._.stance.values()
        (pair,) = nlp.get_pipe("stance").labelled_pairs(example.reference)
        assert pair.gold == pytest.approx(tuple(answer["scores"].values()), abs=1e-5)
    assert teach(tiny_pipeline, corpus, output, 1, "auto") == 1


def test_a_corpus_with_nothing_to_teach_is_refused(tiny_pipeline, tmp_path):
    with pytest.raises(InputError, match="several sentences"):
        teach(tiny_pipeline, corpus_of(FERRIES, tmp_path), tmp_path / "out.spacy", 10, "auto")

import pytest
import spacy

from research.corpora.records import Record
from research.values_teaching import label_together

TEXTS = ["Ferries keep the river clean.", "Tolls are unfair to the poor."]


def test_a_text_gets_the_mean_of_its_teachers_probabilities(tiny_pipeline, tmp_path):
    nlp = spacy.load(tiny_pipeline, exclude=["stance"])
    answers = []
    for name, bias in (("doubting", -2.0), ("sure", 2.0)):
        pipe = nlp.get_pipe("values")
        pipe.shim.network.fitted["calibration"]["bias"] = [bias] * len(pipe.labels)
        nlp.to_disk(tmp_path / name)
        answers.append([doc.cats for doc in nlp.pipe(TEXTS)])
    records = [Record(text, {}) for text in TEXTS]
    label_together(records, [tmp_path / "doubting", tmp_path / "sure"], "float32")
    for record, low, high in zip(records, *answers, strict=True):
        assert low != pytest.approx(high, abs=0.05)
        means = {label: (low[label] + high[label]) / 2 for label in low}
        assert record.cats == pytest.approx(means, abs=0.01)

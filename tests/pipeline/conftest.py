import pytest
import spacy

from spacy_stance.models.stance.base import StanceModel
from spacy_stance.pipeline.examples import stance_example


@pytest.fixture(scope="session")
def nlp(tiny_pipeline):
    return spacy.load(tiny_pipeline)


@pytest.fixture
def configured(tiny_pipeline):
    """Loads the tiny pipeline's stance pipe alone, with other settings."""
    return lambda **settings: spacy.load(
        tiny_pipeline, config={"components": {"stance": settings}}, exclude=["values"]
    )


@pytest.fixture
def untrained(bases):
    """Builds a pipeline whose new stance pipe is initialised on gold of this shape."""

    def untrained(gold=None, proposal=None, model=None, **settings):
        nlp = spacy.blank("en")
        model = {"base": str(bases / "bart"), **(model or {})}
        exact = {"precision": "float32", "training_precision": "float32"}
        nlp.add_pipe("stance", config={"model": model, **exact, **settings})
        example = stance_example(nlp, "Yes.", {"tolls": "favor"}, proposal)
        example.reference._.stance["tolls"].update(gold or {})
        nlp.initialize(lambda: [example])
        return nlp

    return untrained


@pytest.fixture
def pairs_read(monkeypatch):
    """The pairs that any stance network has scored so far."""
    read, probabilities = [], StanceModel.probabilities
    monkeypatch.setattr(
        StanceModel, "probabilities", lambda own, ps: read.extend(ps) or probabilities(own, ps)
    )
    return read


@pytest.fixture
def ask():
    def ask(nlp, text, targets, proposal=None):
        # Set as a user would, so that it is the pipe that checks them.
        doc = nlp.make_doc(text)
        doc._.stance_targets, doc._.stance_proposal = targets, proposal
        return nlp(doc)

    return ask

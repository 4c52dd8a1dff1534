import pytest
import spacy


@pytest.fixture(scope="session")
def nlp(tiny_pipeline):
    return spacy.load(tiny_pipeline)


@pytest.fixture
def configured(tiny_pipeline):
    """Loads the tiny pipeline with other settings of the stance pipe."""
    return lambda **settings: spacy.load(tiny_pipeline, config={"components": {"stance": settings}})


@pytest.fixture
def ask():
    def ask(nlp, text, targets):
        doc = nlp.make_doc(text)
        doc._.stance_targets = targets
        return nlp(doc)

    return ask

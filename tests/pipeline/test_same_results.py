"""However the pipes are run or stored, the results are the same."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

CASES = [
    ("Note 1: I warmly welcome ferries.", ["ferries", "tolls"], None),
    ("", ["ferries"], None),
    ("Nobody wants these tolls. We need more allotments to keep my family safe.", None, None),
    (" \n\t", None, None),
    ("to honour our old customs", ["Should we keep public baths?"], "We should adopt tolls"),
    ("The report counts the ferries. " * 90, ["ferries"], None),
]


def docs(nlp):
    for text, targets, conclusion in CASES:
        doc = nlp.make_doc(text)
        doc._.stance_targets = targets
        doc._.conclusion, doc._.conclusion_stance = conclusion, conclusion and "favor"
        yield doc


def flat(value, path=()):
    if isinstance(value, dict) and value:
        return {k: v for key, item in value.items() for k, v in flat(item, (*path, key)).items()}
    return {path: str(value) if isinstance(value, dict) else value}


def results(processed):
    return flat(
        {i: {"s": d._.stance, "v": d._.values, "c": d.cats} for i, d in enumerate(processed)}
    )


@pytest.fixture(scope="module")
def expected(nlp):
    return pytest.approx(results(nlp(doc) for doc in docs(nlp)), abs=1e-5)


@pytest.mark.parametrize("batch_size", [1, 2, 5, 100])
def test_any_batch_size(nlp, expected, batch_size):
    assert results(nlp.pipe(docs(nlp), batch_size=batch_size)) == expected


def test_blank_docs_get_empty_results(nlp):
    processed = list(nlp.pipe(docs(nlp)))
    assert [doc._.stance == {} for doc in processed] == [False, True, False, True, False, False]
    assert (processed[1]._.values, processed[3]._.values, processed[3].cats) == ({}, {}, {})


def test_docbin_and_json(nlp):
    processed = list(nlp.pipe(docs(nlp)))
    stored = DocBin(store_user_data=True, docs=processed).to_bytes()
    for before, after in zip(
        processed, DocBin().from_bytes(stored).get_docs(nlp.vocab), strict=True
    ):
        assert (after._.stance, after._.values) == (before._.stance, before._.values)
        assert after.cats == before.cats
        assert before.to_json(underscore=["stance", "values"])["_"]["stance"] == before._.stance


def test_saving_and_loading_twice(nlp, expected, tmp_path):
    nlp.to_disk(tmp_path)
    assert sorted(p.name for p in (tmp_path / "stance").iterdir()) == [
        "model.json",
        "weights.safetensors",
    ]
    for loaded in (spacy.load(tmp_path), spacy.load(tmp_path)):
        assert results(loaded.pipe(docs(loaded))) == expected
        assert loaded.get_pipe("stance").fingerprint == nlp.get_pipe("stance").fingerprint


def test_bytes_and_pickle(nlp, expected):
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (rebuilt, pickle.loads(pickle.dumps(nlp))):
        assert results(copy.pipe(docs(copy))) == expected


@pytest.mark.filterwarnings("ignore:.*multi-threaded, use of fork:DeprecationWarning")
def test_two_processes_after_a_first_call(nlp, expected):
    assert results(nlp.pipe(docs(nlp), n_process=2, batch_size=2)) == expected


def test_two_threads(nlp, expected):
    with ThreadPoolExecutor(2) as pool:
        runs = list(
            pool.map(lambda own: results(nlp.pipe(own)), [list(docs(nlp)) for _ in range(6)])
        )
    assert runs == [expected] * 6


def test_beside_an_ner_pipe_that_is_then_trained(nlp, expected):
    other = spacy.blank("en")
    other.add_pipe("ner")
    example = Example.from_dict(other.make_doc("Oslo is cold"), {"entities": [(0, 4, "GPE")]})
    optimizer = other.initialize(lambda: [example])
    for name in ("stance", "values"):
        other.add_pipe(name, source=nlp)
    other.update([example], sgd=optimizer)
    assert results(other.pipe(docs(other))) == expected


def test_two_instances_write_to_their_own_extensions(nlp, tiny_pipeline):
    other = spacy.blank("en")
    for name, target in (("on_ferries", "ferries"), ("on_tolls", "tolls")):
        pipe = other.add_pipe("stance", name, config={"extension": name, "targets": [target]})
        pipe.from_disk(tiny_pipeline / "stance")
    doc = other("We need more ferries.")
    assert (list(doc._.on_ferries), list(doc._.on_tolls)) == (["ferries"], ["tolls"])
    assert doc._.stance is None
    assert set(doc.spans) == {"on_ferries", "on_tolls"}

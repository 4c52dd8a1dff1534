"""Scoring a pipeline on named corpora."""

import platform
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import spacy
import srsly
import torch
from spacy.language import Language
from spacy.training import Example

from research.corpora.records import by_text, to_docs
from research.corpora.stance_sets import read_behaviour
from spacy_stance.errors import InputError
from spacy_stance.labels import STANCES
from spacy_stance.pipeline.examples import gold_stances
from spacy_stance.pipeline.network_pipe import NetworkPipe
from spacy_stance.pipeline.readers import create_reader, with_inputs
from spacy_stance.pipeline.scorers import stance_rows
from spacy_stance.pipeline.stance import StancePipe
from spacy_stance.presets import Precision, check_precision


def hardware() -> str:
    if torch.cuda.is_initialized():
        return torch.cuda.get_device_name()
    features = torch.cpu.get_capabilities()
    name = features.get("cpu_name") or platform.machine()
    return f"{name}, {torch.get_num_threads()} threads, {torch.backends.cpu.get_cpu_capability()}"


def read_examples(nlp: Language, corpus: str) -> list[Example]:
    """`corpus` is a .spacy file, or "FILE@N" for its first N docs, or a CSV of cases."""
    if corpus.endswith(".csv"):
        references = to_docs(by_text(read_behaviour(Path(corpus))), nlp)
        return [with_inputs(Example(nlp.make_doc(doc.text), doc)) for doc in references]
    sample = re.fullmatch(r"(.+)@(\d+)", corpus)
    path, limit = (sample[1], int(sample[2])) if sample else (corpus, 0)
    return list(create_reader(Path(path), limit)(nlp))


def load_in(model: Path, precision: str) -> Language:
    """The precision holds for this process only: it is not saved with the pipeline."""
    check_precision(precision)
    nlp = spacy.load(model)
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, NetworkPipe):
            pipe.precision = cast(Precision, precision)
    return nlp


def only_pipe(nlp: Language) -> NetworkPipe:
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, NetworkPipe)]
    if len(pipes) != 1:
        raise InputError(f"This step takes one stance or values pipe, not {nlp.pipe_names}.")
    return pipes[0]


def corpus_scores(nlp: Language, corpus: str) -> dict[str, Any]:
    """The scores of `spacy evaluate`, in one pass, with each pair's label for intervals."""
    pipe, examples = only_pipe(nlp), read_examples(nlp, corpus)
    for example, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples), strict=True):
        example.predicted = doc
    scores = {**pipe.score(examples), "rows": len(examples), "sample": "@" in Path(corpus).name}
    if isinstance(pipe, StancePipe):
        gold, probabilities, _ = stance_rows(examples)
        scores.update(rows=len(gold), predicted=probabilities.argmax(axis=1).tolist())
    return scores


def gold_labels(corpus: str) -> tuple[np.ndarray, np.ndarray]:
    """Per pair, in the order of `corpus_scores`: its gold label's index, and its text's number."""
    references = [example.reference for example in read_examples(spacy.blank("en"), corpus)]
    pairs = [
        (STANCES.index(entry["label"]), doc.text)
        for doc in references
        if doc.text.strip()
        for entry in gold_stances(doc, "stance").values()
    ]
    labels, texts = zip(*pairs, strict=True)
    return np.array(labels), np.unique(texts, return_inverse=True)[1]


def evaluate(
    model: Path, corpora: Sequence[str], output: Path, precision: str = "float32"
) -> dict[str, Any]:
    nlp = load_in(model, precision)
    pipe = only_pipe(nlp)
    results = {Path(corpus).stem: corpus_scores(nlp, corpus) for corpus in corpora}
    report = {
        "kind": pipe.shim.kind,
        "model": pipe.fingerprint,
        "precision": pipe.shim.network.arithmetic(pipe.precision),
        "hardware": hardware(),
        "corpora": results,
    }
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, report)
    return report

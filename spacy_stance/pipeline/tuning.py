"""What is fitted on dev data after training: stance calibration and value thresholds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from research.evaluation import load_in, read_examples
from spacy_stance.errors import InputError
from spacy_stance.models.runtime.calibrating import fit_sigmoids, fit_softmax
from spacy_stance.models.values.voting import vote_margin
from spacy_stance.pipeline.examples import argument_of
from spacy_stance.pipeline.network_pipe import NetworkPipe
from spacy_stance.pipeline.scorers import stance_rows
from spacy_stance.pipeline.stance import StancePipe
from spacy_stance.pipeline.values import ValuesPipe
from spacy_stance.stats import thresholds
from spacy_stance.stats.metrics import multilabel_scores

_FOLDS = 4


def tune(
    model: Path, dev: Sequence[str], output: Path, half: bool, precision: str = "float32"
) -> dict[str, Any]:
    """`half` first rounds the weights to float16, the form in which they ship."""
    if output.exists() and output.samefile(model):
        raise InputError("The tuned pipeline needs a folder of its own.")
    nlp, report = load_in(model, precision), {}
    examples = [example for corpus in dev for example in read_examples(nlp, corpus)]
    for name, pipe in nlp.pipeline:
        if half and isinstance(pipe, NetworkPipe):
            pipe.shim.network.load_weights(pipe.shim.network.to_checkpoint(torch.half).weights)
        if isinstance(pipe, StancePipe):
            report[name] = calibrate_stance(pipe, examples)
        elif isinstance(pipe, ValuesPipe):
            report[name] = tune_values(nlp, pipe, examples)
    nlp.meta["tuning"] = report
    nlp.to_disk(output)
    return report


def calibrate_stance(pipe: StancePipe, examples: list[Example]) -> dict[str, Any]:
    pipe.calibration = {"temperature": 1.0, "bias": [0.0, 0.0, 0.0]}
    before = pipe.score(examples)
    gold, scores, _ = stance_rows(examples, pipe.extension)
    if not len(gold):
        raise InputError("The dev data has no gold stances.")
    pipe.calibration = fit_softmax(torch.tensor(scores).log(), torch.tensor(gold))
    return {**pipe.calibration, "pairs": len(gold), "uncalibrated": before["stance_per_subset"]}


def tune_values(nlp: Language, pipe: ValuesPipe, examples: list[Example]) -> dict[str, Any]:
    """Each argument counts with its conclusion and without, since users give both kinds."""
    docs = [eg.reference for eg in examples if eg.reference.cats and eg.reference.text.strip()]
    if not docs:
        raise InputError("The dev data has no gold values in doc.cats.")
    views = docs + [nlp.make_doc(doc.text) for doc in docs]
    logits = torch.stack(
        [own.amax(dim=0) for batch in minibatch(views, 256) for own in pipe.voter_logits(batch)]
    ).double()
    gold = np.array([[doc.cats.get(label, 0) > 0.5 for label in pipe.labels] for doc in docs] * 2)
    # Arguments for one conclusion are alike, so a fold takes all of them or none.
    topics = np.unique([argument_of(d).conclusion or d.text for d in docs] * 2, return_inverse=True)
    fitted = pipe.shim.network.fitted
    rates = np.array(list(fitted["labels"].values())).clip(1e-3, 1 - 1e-3)

    def fit(method: str, rows: np.ndarray) -> torch.Tensor:
        voters = logits.numpy()[rows].transpose(1, 0, 2)
        choose = thresholds.METHODS[method]
        return torch.tensor(np.array([choose(own, gold[rows], rates) for own in voters])).sigmoid()

    def cross_validated(method: str) -> dict[str, Any]:
        folds, cuts = topics[1] % _FOLDS, torch.empty_like(logits)
        for fold in np.unique(folds):
            cuts[folds == fold] = fit(method, folds != fold)
        votes = [vote_margin(logits, cuts) > 0, *(logits > cuts.logit()).unbind(dim=1)]
        vote, *voters = (multilabel_scores(gold, one.numpy())["official_f1"] for one in votes)
        return {"vote": vote, "voters": voters}

    trials = {method: cross_validated(method) for method in thresholds.METHODS}
    best = max(trials, key=lambda method: trials[method]["vote"])
    chosen = fit(best, np.ones(len(gold), dtype=bool))
    fitted["thresholds"] = chosen.tolist()
    fitted["calibration"] = fit_sigmoids(vote_margin(logits, chosen), torch.tensor(gold))
    return {"method": best, "arguments": len(docs), "cross_validated_official_f1": trials}

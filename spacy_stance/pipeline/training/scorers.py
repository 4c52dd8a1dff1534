"""The registered scorers."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from spacy_stance.labels import GIVEN, NEUTRAL, STANCES
from spacy_stance.pipeline import extensions
from spacy_stance.pipeline.examples import gold_reasons, gold_stances
from spacy_stance.stats import metrics
from spacy_stance.stats.calibration import expected_calibration_error


@registry.scorers("spacy-stance.StanceScorer.v1")
def make_stance_scorer() -> Callable[..., dict[str, Any]]:
    """The stance pipe's default `scorer`."""
    return score_stance


@registry.scorers("spacy-stance.ValuesScorer.v1")
def make_values_scorer() -> Callable[..., dict[str, Any]]:
    """The values pipe's default `scorer`."""
    return score_values


@registry.scorers("spacy-stance.ReasonsScorer.v1")
def make_reasons_scorer() -> Callable[..., dict[str, Any]]:
    """The reasons pipe's default `scorer`."""
    return score_reasons


def stance_rows(
    examples: Iterable[Example], extension: str = "stance"
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per gold pair: its label's index, the predicted probabilities, and its named subset."""
    gold, scores, subsets = [], [], []
    for example in examples:
        if example.reference.text.strip():
            predicted = extensions.read(example.predicted, extension)
            for target, entry in gold_stances(example.reference, extension).items():
                gold.append(STANCES.index(entry["label"]))
                scores.append([predicted[target]["scores"][label] for label in STANCES])
                subsets.append(entry.get("subset", ""))
    return np.array(gold), np.array(scores), np.array(subsets)


def score_stance(examples: Iterable[Example], extension: str = "stance") -> dict[str, Any]:
    """F1, accuracy and calibration error over every gold pair of text and target."""
    from sklearn.metrics import precision_recall_fscore_support

    gold, scores, subsets = stance_rows(examples, extension)
    if not len(gold):
        return {"stance_macro_f": None}
    predicted = scores.argmax(axis=1)
    scored = partial(precision_recall_fscore_support, labels=range(len(STANCES)), zero_division=0)
    per_class = scored(gold, predicted)[:3]
    return {
        "stance_macro_f": float(per_class[2].mean()),
        "stance_macro_p": float(per_class[0].mean()),
        "stance_macro_r": float(per_class[1].mean()),
        # SemEval-2016's measure.
        "stance_sides_f": float(per_class[2][:NEUTRAL].mean()),
        "stance_accuracy": float((gold == predicted).mean()),
        "stance_calibration_error": expected_calibration_error(scores, gold),
        "stance_f_per_type": _per_type(STANCES, per_class),
        "stance_per_subset": {
            str(name): {
                "macro_f": float(
                    scored(gold[subsets == name], predicted[subsets == name])[2].mean()
                ),
                "accuracy": float((gold == predicted)[subsets == name].mean()),
            }
            for name in np.unique(subsets)
            if name
        },
    }


def score_values(examples: Iterable[Example], extension: str = "values") -> dict[str, Any]:
    """ValueEval's scores, over the labels that both the gold and the model have."""
    annotated = [example for example in examples if example.reference.cats]
    shared = (name for eg in annotated for name in eg.reference.cats if name in eg.predicted.cats)
    labels = list(dict.fromkeys(shared))
    if not labels:
        return {"values_official_f": None}
    gold = [[eg.reference.cats.get(label, 0) > 0.5 for label in labels] for eg in annotated]
    predicted = [
        [
            label in eg.reference.cats and label in extensions.read(eg.predicted, extension)
            for label in labels
        ]
        for eg in annotated
    ]
    overall = metrics.multilabel_scores(gold, predicted)
    return {
        "values_official_f": overall["official_f1"],
        "values_mean_f": overall["mean_f1"],
        "values_mean_ap": _mean_average_precision(annotated, labels),
        "values_p": overall["precision"],
        "values_r": overall["recall"],
        "values_f_per_type": _per_type(labels, metrics.label_scores(gold, predicted)),
    }


def _mean_average_precision(examples: Sequence[Example], labels: Sequence[str]) -> float:
    """It needs no threshold, so it can choose among models that are not yet tuned."""
    from sklearn.metrics import average_precision_score

    precisions = []
    for label in labels:
        known = [eg for eg in examples if label in eg.reference.cats]
        if any(gold := [eg.reference.cats[label] > 0.5 for eg in known]):
            scores = [eg.predicted.cats.get(label, 0) for eg in known]
            precisions.append(average_precision_score(gold, scores))
    return float(np.mean(precisions)) if precisions else 0.0


def score_reasons(examples: Iterable[Example], extension: str = "reasons") -> dict[str, Any]:
    """ArgKP's mean average precision, and F1 over the pairs of doc and reason that have gold.

    Docs with the same list of reasons form one group, as a topic and side do in ArgKP. A reason
    in `doc._.reason_list` that has no gold is a miss when strict, and a match when relaxed.
    """
    name = extensions.scores_name(extension)
    groups: dict[tuple[str, ...], list[tuple[float, float]]] = {}
    pairs: list[tuple[bool, bool]] = []
    for example in examples:
        gold = gold_reasons(example.reference, name)
        listed = tuple(extensions.read(example.reference, "reason_list") or gold)
        if listed and (scores := extensions.read(example.predicted, name)):
            best = max(listed, key=scores.__getitem__)
            groups.setdefault(listed, []).append((scores[best], gold.get(best, np.nan)))
            pairs += [(bool(mark), scores[reason] >= GIVEN) for reason, mark in gold.items()]
    if not pairs:
        return {"reasons_map_strict": None}
    tables = [np.array(own) for own in groups.values()]
    strict, relaxed = (
        np.mean(
            [metrics.top_half_precision(t[:, 0], np.nan_to_num(t[:, 1], nan=u)) for t in tables]
        )
        for u in (0, 1)
    )
    marks, predicted = np.array(pairs).T[:, :, None]
    precision, recall, f1 = (float(column[0]) for column in metrics.label_scores(marks, predicted))
    return {
        "reasons_map_strict": float(strict),
        "reasons_map_relaxed": float(relaxed),
        "reasons_p": precision,
        "reasons_r": recall,
        "reasons_f": f1,
    }


def _per_type(labels: Sequence[str], scores: Sequence[np.ndarray]) -> dict[str, dict[str, float]]:
    return {
        label: {key: float(column[index]) for key, column in zip("prf", scores, strict=True)}
        for index, label in enumerate(labels)
    }

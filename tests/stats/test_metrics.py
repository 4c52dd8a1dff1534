import numpy as np
import pytest
from sklearn.metrics import matthews_corrcoef, precision_recall_fscore_support

from spacy_stance.stats import metrics, thresholds
from spacy_stance.stats.word_vectors import word_vectors


def test_three_class_scores_worked_by_hand():
    matrix = metrics.confusion_matrix([0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 0, 0], 3)
    assert matrix.tolist() == [[2, 1, 0], [1, 1, 0], [1, 0, 0]]
    precision, recall, f1 = metrics.class_scores(matrix)
    assert precision == pytest.approx([2 / 4, 1 / 2, 0])
    assert recall == pytest.approx([2 / 3, 1 / 2, 0])
    assert f1 == pytest.approx([4 / 7, 1 / 2, 0])
    assert metrics.macro_f1(matrix) == pytest.approx(5 / 14)
    # (3 * 6 - 16) / sqrt((36 - 14) * (36 - 20))
    assert metrics.matthews_correlation(matrix) == pytest.approx(2 / np.sqrt(352))


@pytest.mark.parametrize("classes", [(3, 3), (2, 3), (3, 1)])
def test_the_scores_are_scikit_learns_also_where_a_class_is_missing(classes):
    gold, predicted = np.random.default_rng(0).integers(classes, size=(50, 2)).T
    expected = precision_recall_fscore_support(gold, predicted, labels=range(3), zero_division=0)
    matrix, columns = metrics.confusion_matrix(gold, predicted, 3), np.eye(3)
    np.testing.assert_allclose(metrics.class_scores(matrix), expected[:3])
    np.testing.assert_allclose(
        metrics.label_scores(columns[gold], columns[predicted]), expected[:3]
    )
    assert metrics.matthews_correlation(matrix) == pytest.approx(matthews_corrcoef(gold, predicted))


def test_word_vectors_worked_by_hand():
    vectors = word_vectors(["Opposed, opposing tolls", "I oppose", "?"])
    shared, own = np.log(4 / 2), np.log(4 / 1)
    alike = shared**2 / (shared**2 + own**2)
    np.testing.assert_allclose(
        (vectors @ vectors.T).toarray(), [[1, alike, 0], [alike, 1, 0], [0] * 3]
    )
    assert word_vectors(["?", ""]).shape == (2, 0)


def test_valueeval_scores_worked_by_hand():
    # The third label is never predicted; the fourth has no gold positive and is left out.
    gold = [[1, 1, 1, 0], [1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    predicted = [[1, 1, 0, 1], [0, 1, 0, 0], [0, 1, 0, 0], [0, 1, 0, 0]]
    assert metrics.multilabel_scores(gold, predicted) == pytest.approx(
        {
            "precision": (1 + 1 / 4 + 0) / 3,
            "recall": (1 / 2 + 1 + 0) / 3,
            "official_f1": 5 / 11,
            "mean_f1": (2 / 3 + 2 / 5 + 0) / 3,
        }
    )


@pytest.mark.parametrize(
    ("method", "borders"), [("shared", [-1, -1]), ("per_label", [-2, 1]), ("by_rate", [-2, 0])]
)
def test_thresholds_find_the_true_borders(method, borders):
    logits = np.random.default_rng(0).uniform(-4, 3, (2000, 2))
    found = thresholds.METHODS[method](logits, logits > borders, np.array([0.1, 0.6]))
    assert found == pytest.approx(borders, abs=0.2)


@pytest.mark.parametrize("border", [-6.0, 5.0])
@pytest.mark.parametrize("method", thresholds.METHODS)
def test_a_rare_labels_threshold_may_lie_far_from_even_odds(method, border):
    logits = np.random.default_rng(0).normal(border - 3, 2, (4000, 1))
    found = thresholds.METHODS[method](logits, logits > border, np.array([0.07]))
    assert found == pytest.approx([border], abs=0.2)

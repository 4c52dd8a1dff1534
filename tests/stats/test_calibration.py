import pytest

from spacy_stance.stats.calibration import expected_calibration_error


def test_calibration_error_worked_by_hand():
    probabilities = [[1.0, 0.0], [0.92, 0.08], [0.35, 0.65]]
    # Two rows at a mean confidence of 0.96, half of them right; one right at 0.65.
    assert expected_calibration_error(probabilities, [0, 1, 1]) == pytest.approx(
        (2 * 0.46 + 0.35) / 3
    )

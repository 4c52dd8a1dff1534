"""The majority vote."""

from torch import Tensor


def vote_margin(logits: Tensor, thresholds: Tensor) -> Tensor:
    """By how much the deciding voter clears its threshold: above 0 when most voters say yes.

    `logits` is (texts, voters, labels) and `thresholds`, as probabilities, (voters, labels).
    For an even number of voters torch takes the lower median, so a tie loses.
    """
    return (logits - thresholds.logit()).median(dim=1).values

"""The stance labels, in the order of every score array, and the name of a proposal."""

STANCES = ("favor", "against", "neutral")
FAVOR, AGAINST, NEUTRAL = range(3)
SIDES = STANCES[:NEUTRAL]

# The target of a text that answers a proposal and was given no other.
THE_PROPOSAL = "the proposal"


def framed(proposal: str) -> str:
    """The target that a model reads for it. "This" ties it to replies that never name it."""
    return f"this proposal: {proposal}"

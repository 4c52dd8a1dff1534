"""The labels of the models, in the order of every score array, and the name of a proposal."""

STANCES = ("favor", "against", "neutral")
FAVOR, AGAINST, NEUTRAL = range(3)
SIDES = STANCES[:NEUTRAL]

# The target of a text that answers a proposal and was given no other.
THE_PROPOSAL = "the proposal"

# What the reasons model tells of a sentence: whether it gives a reason, whether it could head that
# reason in a report, and whether it needs a reply of one of three kinds.
SENTENCE_KINDS = ("argues", "stands_alone", "question", "more_time", "change")
ARGUES, STANDS_ALONE = range(2)
REPLY_KINDS = SENTENCE_KINDS[2:]
# From this score on, a sentence gives a reason, or is of a kind.
GIVEN = 0.5


def framed(proposal: str) -> str:
    """The target that a model reads for it. "This" ties it to replies that never name it."""
    return f"this proposal: {proposal}"

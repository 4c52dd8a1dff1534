"""The stance labels, in the order of every score array."""

STANCES = ("favor", "against", "neutral")
FAVOR, AGAINST, NEUTRAL = range(3)
SIDES = STANCES[:NEUTRAL]

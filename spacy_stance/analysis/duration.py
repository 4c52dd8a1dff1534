"""A rough forecast of how long scoring takes."""

from spacy_stance.analysis.scoring import pending_jobs
from spacy_stance.tables.comments import Intake

# Passes a second over 100 words, on two CPU cores, from benchmarks/speed.py.
_STANCE_RATES = {"fast": 15.0, "accurate": 5.0}
_VALUES_RATE = 9.0
_OVERHEAD_WORDS = 20
_RATE_WORDS = 100 + _OVERHEAD_WORDS
# What a second target costs, as a part of the first: `fast` reads the text only once.
_FURTHER_TARGET = {"fast": 0.08}


def expected_seconds(intake: Intake, preset: str) -> float:
    """For a default `analyze`, with evidence and values."""
    rate = _STANCE_RATES.get(preset, min(_STANCE_RATES.values()))
    further_target = _FURTHER_TARGET.get(preset, 1.0)
    seconds = 0.0
    for job in pending_jobs(intake):
        words = len(job.text.split()) + len((job.proposal or "").split())
        passes = 1 + further_target * (len(job.targets) - 1)
        # Finding the evidence takes about as long again.
        seconds += (words + _OVERHEAD_WORDS) / _RATE_WORDS * (2 * passes / rate + 1 / _VALUES_RATE)
    return seconds

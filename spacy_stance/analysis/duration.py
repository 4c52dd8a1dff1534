"""A rough forecast of how long scoring takes."""

from spacy_stance.analysis.scoring import pending_jobs
from spacy_stance.tables.comments import Comment

# Passes a second over 100 words, on two CPU cores, from benchmarks/speed.py.
_STANCE_RATES = {"fast": 15.0, "accurate": 5.0}
_VALUES_RATE = 9.0
_OVERHEAD_WORDS = 20


def expected_seconds(comments: list[Comment], preset: str) -> float:
    rate = _STANCE_RATES.get(preset, min(_STANCE_RATES.values()))
    seconds = 0.0
    for job in pending_jobs(comments):
        length = (len(job.text.split()) + _OVERHEAD_WORDS) / (100 + _OVERHEAD_WORDS)
        # Finding the evidence takes about one more pass.
        seconds += length * (2 * len(job.targets) / rate + 1 / _VALUES_RATE)
    return seconds

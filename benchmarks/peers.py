"""The Hugging Face zero-shot pipelines that the benchmarks compare with."""

from collections.abc import Sequence
from typing import Any

import numpy as np

PEERS = ("facebook/bart-large-mnli", "MoritzLaurer/deberta-v3-base-zeroshot-v2.0")
# The hypotheses for favor and for against.
PROMPTS = (
    ("The author supports {}.", "The author opposes {}."),
    ("I am in favor of {}.", "I am against {}."),
    ("This text is positive about {}.", "This text is negative about {}."),
)


def load_peer(name: str) -> Any:
    from transformers import pipeline

    return pipeline("zero-shot-classification", name, device="cpu", dtype="float32")


def entailments(peer: Any, text: str, hypotheses: Sequence[str], batch_size: int) -> np.ndarray:
    """Each hypothesis' own probability, in the given order."""
    answer = peer(
        text, list(hypotheses), hypothesis_template="{}", multi_label=True, batch_size=batch_size
    )
    scores = dict(zip(answer["labels"], answer["scores"], strict=True))
    return np.array([scores[hypothesis] for hypothesis in hypotheses])

"""The Hugging Face zero-shot pipelines that the benchmarks compare with."""

import shelve
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import checkout  # noqa: F401
import numpy as np
import torch

from research.speed.contenders import load_zero_shot

PEERS = ("facebook/bart-large-mnli", "MoritzLaurer/deberta-v3-base-zeroshot-v2.0")
# The hypotheses for favor and for against.
Prompt = tuple[str, str]
PROMPTS = (
    ("The author supports {}.", "The author opposes {}."),
    ("I am in favor of {}.", "I am against {}."),
    ("This text is positive about {}.", "This text is negative about {}."),
)


class Peer:
    """Peers are slow, so their answers are kept: a later, larger run pays only for new rows."""

    def __init__(self, name: str, kept: Path, bfloat16: bool = False) -> None:
        kept.mkdir(exist_ok=True)
        self.name, self._bfloat16 = name, bfloat16
        self._kept = str(kept / ("peers-bfloat16" if bfloat16 else "peers"))

    @cached_property
    def _pipeline(self) -> Any:
        pipeline = load_zero_shot(self.name, torch.device("cpu"))
        if self._bfloat16:
            pipeline.model.bfloat16()
        return pipeline

    def scores(self, prompt: Prompt, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Per (text, target), each hypothesis' own probability."""
        rows = []
        with shelve.open(self._kept) as answers:
            for text, target in pairs:
                hypotheses = [form.format(target) for form in prompt]
                key = repr((self.name, text, hypotheses))
                if key not in answers:
                    answer = self._pipeline(
                        text, hypotheses, hypothesis_template="{}", multi_label=True, batch_size=2
                    )
                    answers[key] = dict(zip(answer["labels"], answer["scores"], strict=True))
                rows.append([answers[key][hypothesis] for hypothesis in hypotheses])
        return np.array(rows)

"""Real sentences that may need a reply. Questions and requests for time are too rare in a random
sample to be measured, so these are drawn by a cue."""

import re
from pathlib import Path
from typing import Any

import srsly

from research.corpora.comment_files import read_real_comments
from research.corpora.records import shuffled, text_key

_CUES = {
    "question": r"\?$",
    "more_time": r"comment (period|deadline)|public (hearing|meeting)|(more|additional) time|"
    r"request.*(extension|meeting|hearing)|postpone|town hall",
}
_PER_CUE, _LONGEST = 100, 400


def cued_sentences(data: Path, assets: Path) -> dict[str, list[str]]:
    """For each kind, sentences with its cue, from comments that the model never learned from."""
    lines: Any = srsly.read_jsonl(assets / "reasons/comments.jsonl")
    used = {key for line in lines for key in line["texts"]}
    sentences = shuffled(
        sorted(
            {
                sentence
                for comment in read_real_comments(data)
                if comment.key not in used
                for sentence in re.split(r"(?<=[.!?])\s+", comment.text)
                if len(sentence) <= _LONGEST
            }
        )
    )
    return {
        kind: [one for one in sentences if re.search(cue, one, re.IGNORECASE)][:_PER_CUE]
        for kind, cue in _CUES.items()
    }


def read_reply_cases(data: Path, assets: Path) -> dict[str, dict[str, bool]]:
    """For each kind, whether each of its cued sentences is of that kind."""
    labels: Any = srsly.read_json(assets / "reasons/cued.json")
    return {
        kind: {sentence: labels[kind][text_key(sentence)] for sentence in own}
        for kind, own in cued_sentences(data, assets).items()
    }

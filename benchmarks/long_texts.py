"""Whether one clear sentence decides a long text, wherever it stands.

The sentences are the held-out model-labelled ones; the background is Wikipedia sentences.
Run `spacy project run fetch` first.
"""

import random
from pathlib import Path

import checkout  # noqa: F401
import spacy
import typer

from research.corpora.leaks import words
from research.corpora.stance_sets import read_wikipedia, read_written
from research.evaluation import hardware
from spacy_stance.pipeline.examples import doc_with_targets
from spacy_stance.presets import DEFAULT_PRESET


def main(preset: str = DEFAULT_PRESET, cases: int = 12, length: int = 3000) -> None:
    """Print how often one sentence decides a text of LENGTH words, and is its evidence."""
    rng, nlp = random.Random(0), spacy.blank("en")
    nlp.add_pipe("stance", config={"preset": preset, "evidence": True})

    def read(text: str, target: str) -> dict:
        return nlp(doc_with_targets(nlp, text, [target]))._.stance[target]

    facts = [row.text for row in read_wikipedia(Path("assets/data"))]
    rows = [row for row in read_written(Path("assets/written"), "dev") if row.label != "neutral"]
    rng.shuffle(rows)
    # A clear sentence names its target, and the model is sure of it when it stands alone.
    naming = (row for row in rows if set(words(row.target)) <= set(words(row.text)))
    clear = (row for row in naming if read(row.text, row.target)["scores"][row.label] > 0.75)
    tried = right = found = 0
    for place, row in zip(range(cases), clear, strict=False):
        background: list[str] = []
        while sum(len(fact.split()) for fact in background) < length:
            background.append(rng.choice(facts))
        background.insert(len(background) * place // max(cases - 1, 1), row.text)
        text = " ".join(background)
        result, start = read(text, row.target), text.index(row.text)
        span = result["evidence"] or {"start": 0, "end": 0}
        tried += 1
        right += result["label"] == row.label
        found += span["start"] < start + len(row.text) and span["end"] > start
    print(f"{preset}, {tried} texts of {length} words: {right} right, evidence found in {found}")
    print(hardware())


if __name__ == "__main__":
    typer.run(main)

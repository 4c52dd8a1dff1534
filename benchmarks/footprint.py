"""Time to a first result, and peak memory as the stream grows, with both pipes loaded."""

import time
from itertools import islice

import typer
from processes import in_fresh_process, peak_gigabytes

_POST = "Post {}: the night bus is a lifeline, so please keep it running."


def measure(preset: str, texts: int, started: float) -> list[float]:
    """Seconds to the first result, and peak GB after `texts` posts and ten times as many."""
    # Imported here, since importing is part of what users wait for.
    import spacy

    config = {"components.stance.preset": preset, "components.stance.targets": ["the night bus"]}
    nlp = spacy.load("spacy_stance", config=config)
    nlp(_POST.format(0))
    figures = [time.time() - started]
    stream = nlp.pipe(_POST.format(number) for number in range(10 * texts))
    for count in (texts, 9 * texts):
        for _ in islice(stream, count):
            pass
        figures.append(peak_gigabytes())
    return figures


def main(texts: int = 64) -> None:
    """Print the start-up time and the memory of both presets."""
    print(f"| With values | First result, s | GB after {texts} posts | GB after {10 * texts} |")
    print("| --- | --- | --- | --- |")
    for preset in ("fast", "accurate"):
        figures = in_fresh_process(measure, preset, texts, time.time())
        print(f"| {preset} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")


if __name__ == "__main__":
    typer.run(main)

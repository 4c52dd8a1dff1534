"""The default `analyze` on real comments, from the start of its process to the report.

It is timed with and without reasons, and beside the bart-large-mnli zero-shot pipeline, which gives
only a stance. `--accurate` adds a row for that preset. Run `spacy project run fetch` first.
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import checkout  # noqa: F401
import typer
from processes import in_fresh_process, peak_gigabytes

PROPOSAL = "Let foreign graduates in science and engineering work in the US for longer."


def analyzed(texts: list[str], options: dict[str, Any]) -> tuple[float, float]:
    """Returns the time of day at which there was first a report, and the peak memory."""
    from spacy_stance import analyze

    with tempfile.TemporaryDirectory() as folder:
        report, written = Path(folder, "run", "report.html"), []

        def note_report(*_: int) -> None:
            if report.exists():
                written.append(report.stat().st_mtime)

        analyze(texts, proposal=PROPOSAL, output=report.parent, progress=note_report, **options)
        note_report()
    return written[0], peak_gigabytes()


def zero_shot(texts: list[str]) -> tuple[float, float]:
    """Returns the seconds after loading, and the peak memory."""
    import torch

    from research.speed.contenders import load_zero_shot

    pipeline = load_zero_shot("facebook/bart-large-mnli", torch.device("cpu"))
    sides = [f"The author {verb} this: {PROPOSAL}" for verb in ("supports", "opposes", "ignores")]
    start = time.perf_counter()
    pipeline(texts, sides, hypothesis_template="{}", batch_size=3)
    return time.perf_counter() - start, peak_gigabytes()


def main(
    comments: int = 500,
    peer_comments: int = 20,
    accurate: bool = False,
    data: Path = Path("assets/data"),
) -> None:
    """The peer reads only some of the comments, and its time is scaled up by their words."""
    from research.corpora.comment_files import read_real_comments
    from research.corpora.records import shuffled
    from research.evaluation import hardware
    from research.packaging import markdown_table

    own = [one.text for one in read_real_comments(data) if one.proposal == "stem-opt"]
    texts, results = shuffled(own)[:comments], {}
    rows: dict[str, dict[str, Any]] = {
        "`analyze`": {},
        "`analyze --no-reasons`": {"reasons": False},
    }
    if accurate:
        rows["`analyze --preset accurate`"] = {"preset": "accurate"}
    for name, options in rows.items():
        start, began = time.perf_counter(), time.time()
        reported, memory = in_fresh_process(analyzed, texts, options)
        results[name] = time.perf_counter() - start, f"{reported - began:.0f}", memory
    if peer_comments:
        start, few = time.perf_counter(), texts[:peer_comments]
        seconds, memory = in_fresh_process(zero_shot, few)
        all_words, words = (sum(len(text.split()) + 20 for text in own) for own in (texts, few))
        results["zero-shot"] = (
            time.perf_counter() - start + seconds * (all_words / words - 1),
            "",
            memory,
        )
    first = results["`analyze`"][0]
    lines = (
        [name, f"{seconds:.0f}", f"{seconds / first:.2f}", partial, f"{memory:.2f}"]
        for name, (seconds, partial, memory) in results.items()
    )
    header = [
        f"{len(texts)} comments",
        "Seconds",
        "Times the first",
        "Seconds to a partial report",
        "Peak memory, GB",
    ]
    print(markdown_table(header, lines), hardware(), sep="\n\n")


if __name__ == "__main__":
    typer.run(main)

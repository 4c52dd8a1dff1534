"""Time and peak memory of `analyze` without the models' own time, at two sizes.

python benchmarks/scale.py [--rows 20000 200000]
"""

import argparse
import csv
import multiprocessing
import random
import re
import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

from spacy_stance.analysis.predictor import Job
from spacy_stance.api import analyze
from spacy_stance.labels import STANCES
from spacy_stance.run.rows import Score

EXAMPLES = Path(__file__).parents[1] / "assets" / "examples" / "comments.csv"


class InstantPredictor:
    def __init__(self) -> None:
        self.fingerprints = {name: {"sha256": "instant"} for name in ("stance", "values")}

    def score(self, jobs: Sequence[Job]) -> list[list[Score]]:
        return [
            [Score(STANCES[len(job.text) % 3], [0.4, 0.3, 0.3], [0, 40], ["Security: personal"])]
            for job in jobs
        ]

    score_stance = score


def write_comments(path: Path, rows: int) -> None:
    """About 100 words each: 70% distinct, 20% signed form letters and 10% exact copies."""
    rng = random.Random(0)
    words = re.findall("[a-z]+", EXAMPLES.read_text(encoding="utf-8"))
    letters = [" ".join(rng.choices(words, k=100)) for _ in range(20)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "district", "comment"])
        for row in range(rows):
            if row % 10 < 7:
                text = " ".join(rng.choices(words, k=rng.randint(20, 180)))
            else:
                text = rng.choice(letters) + (f" Resident {row}" if row % 10 < 9 else "")
            writer.writerow([row, f"District {row % 12}", text])


def measure(path: Path) -> tuple[float, float]:
    start = time.perf_counter()
    with patch("spacy_stance.analysis.predictor.load_predictor", return_value=InstantPredictor()):
        analyze(path, targets="the charge", by="district", output=path.with_name("run"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[20_000, 200_000])
    print("| Rows | Seconds | Times the first | Peak memory (MB) |\n|---|---|---|---|")
    first = None
    for rows in parser.parse_args().rows:
        # A new process for each size, so that its peak memory is its own.
        with (
            tempfile.TemporaryDirectory() as scratch,
            multiprocessing.get_context("spawn").Pool(1) as pool,
        ):
            path = Path(scratch, "comments.csv")
            write_comments(path, rows)
            seconds, megabytes = pool.apply(measure, [path])
        first = first or seconds
        print(f"| {rows:,} | {seconds:.1f} | {seconds / first:.1f} | {megabytes:,.0f} |")


if __name__ == "__main__":
    main()

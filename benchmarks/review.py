"""How long the review page waits for its server on a large run, over HTTP on loopback.

python benchmarks/review.py [--rows 200000]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import checkout  # noqa: F401
import numpy as np
import psutil
import requests
from scale import analyze_instantly, write_comments

from research.evaluation import hardware
from research.packaging import markdown_table

LABELS, REPEATS = 100, 3
TARGET = {"target": "the charge", "coder": "A"}
SEARCHES = {
    "a word in nearly every comment": {"q": "the"},
    "a phrase": {"q": '"bus fares"'},
    "two words, a stance and a group": {
        "q": "air school",
        "stance": "favor",
        "group": "district\nDistrict 3",
    },
    "no reason matched": {"reason": "none"},
    "in doubt, worst first": {"doubt": "any"},
    "the last page": {"page": "7999"},
}


def timed(session: requests.Session, method: str, address: str, **sent: Any) -> tuple[float, Any]:
    """Seconds until the whole answer is there, and the answer."""
    start = time.perf_counter()
    response = session.request(method, address, **sent)
    response.raise_for_status()
    return time.perf_counter() - start, response.json()


def measure(address: str) -> dict[str, list[float]]:
    """Each kind of request, several times."""
    session, start = requests.Session(), time.perf_counter()
    session.trust_env = False
    session.headers["Origin"] = address.rsplit("/", 2)[0]
    while not session.get(address + "api/status").json()["ready"]:
        time.sleep(0.2)
    times = {"Reading the run, once": [time.perf_counter() - start]}
    _, state = timed(session, "GET", address + "api/next", params=TARGET)
    for _ in range(LABELS):
        label = {**TARGET, "id": state["text"]["id"], "label": "favor"}
        seconds, state = timed(session, "POST", address + "api/label", json=label)
        times.setdefault("Saving a label and getting the next comment", []).append(seconds)
    asked = {f"Search: {name}": ("comments", own) for name, own in SEARCHES.items()}
    for name, (path, filters) in (asked | {"The summary": ("summary", {})}).items():
        times[name] = [
            timed(session, "GET", f"{address}api/{path}", params=TARGET | filters)[0]
            for _ in range(REPEATS)
        ]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "comments.csv")
        write_comments(path, parser.parse_args().rows)
        run = analyze_instantly(path)
        command = [sys.executable, "-m", "spacy_stance.cli", "review", str(run), "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                times = measure(server.stdout.readline().split()[-1])
                memory = psutil.Process(server.pid).memory_info().rss / 1e9
            finally:
                server.kill()
    lines = ([name, float(np.median(own)), max(own)] for name, own in times.items())
    print(markdown_table(["Seconds", "Median", "Slowest"], lines))
    print(f"\nThe server holds {memory:.1f} GB. {hardware()}")


if __name__ == "__main__":
    main()

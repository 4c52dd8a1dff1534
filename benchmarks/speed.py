"""Speed and memory beside the zero-shot pipelines, each contender in a fresh process.

Run `spacy project run convert` first, on a machine that is doing nothing else.
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import spacy
import torch
import typer
from peers import PEERS, PROMPTS, load_peer

from spacy_stance.pipeline.examples import gold_stances
from spacy_stance.presets import STANCE_PRESETS
from spacy_stance.workflows.project.evaluation import hardware, read_examples
from spacy_stance.workflows.project.packaging import markdown_table

Job = tuple[str, list[str]]
Run = Callable[[Sequence[Job]], Any]
HYPOTHESES = (*PROMPTS[0], "The author is neutral about {}.")
PEER_BATCH_SIZES = (3, 12)


def our_runs(name: str) -> list[Run]:
    preset, _, precision = name.partition(":")
    config = {"preset": preset, "precision": precision or "float32"}
    nlp = spacy.load("spacy_stance", config={"components": {"stance": config}}, exclude=["values"])

    def run(jobs: Sequence[Job]) -> Any:
        docs = [nlp.make_doc(text) for text, _ in jobs]
        for doc, (_, targets) in zip(docs, jobs, strict=True):
            doc._.stance_targets = targets
        return list(nlp.pipe(docs))

    return [run]


def peer_runs(name: str) -> list[Run]:
    """One run per batch size."""
    peer = load_peer(name)

    def run(size: int, jobs: Sequence[Job]) -> Any:
        # All jobs have the same targets. Sorting spares the peer most of its padding.
        hypotheses = [form.format(target) for target in jobs[0][1] for form in HYPOTHESES]
        texts = sorted((text for text, _ in jobs), key=len)
        return peer(texts, hypotheses, hypothesis_template="{}", batch_size=size)

    return [partial(run, size) for size in PEER_BATCH_SIZES]


def seconds(action: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def measure(name: str, workloads: dict[str, list[Job]]) -> dict[str, float]:
    start, (first, *_) = time.perf_counter(), next(iter(workloads.values()))
    ours = name.partition(":")[0] in STANCE_PRESETS
    runs = our_runs(name) if ours else peer_runs(name)
    runs[0]([first])
    figures = {"Load and first result, s": time.perf_counter() - start}
    figures["One text, s"] = seconds(runs[0], [first])
    for workload, jobs in workloads.items():
        targets = len(jobs[0][1])
        # A peer repeats all its work for each target, so fewer texts give it as many passes.
        jobs = jobs if ours else jobs[: max(len(jobs) // targets, 1)]
        figures[workload] = len(jobs) * targets / min(seconds(run, jobs) for run in runs)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {**figures, "Peak memory, GB": peak * (1 if sys.platform == "darwin" else 1024) / 1e9}


def matrix_rate() -> float:
    rows, weights = torch.randn(2048, 1024), torch.randn(1024, 4096)
    return 2 * rows.numel() * 4096 / min(seconds(torch.mm, rows, weights) for _ in range(10)) / 1e9


def main(
    texts: int = 40,
    contender: Annotated[
        list[str] | None, typer.Option(help="A preset, PRESET:PRECISION, or a zero-shot model.")
    ] = None,
    data: Annotated[list[str] | None, typer.Option(help="vast or semeval.")] = None,
    targets: Annotated[list[int] | None, typer.Option(help="Targets per text.")] = None,
    corpus: Path = Path("corpus"),
) -> None:
    workloads = {}
    for name in data or ("vast", "semeval"):
        docs = [
            eg.reference for eg in read_examples(spacy.blank("en"), f"{corpus}/{name}-dev.spacy")
        ]
        known = list(dict.fromkeys(t for doc in docs for t in gold_stances(doc, "stance")))
        for count in targets or (1, 10):
            asked = (known + [f"a ban on {target}" for target in known])[:count]
            workloads[f"{name}, {count} a text, pairs/s"] = [
                (doc.text, asked) for doc in docs[:texts]
            ]
    results = {}
    for name in contender or (*STANCE_PRESETS, *PEERS):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results[name] = pool.submit(measure, name, workloads).result()
    rows = [
        [figure, *(f"{own[figure]:.2f}" for own in results.values())] for figure in results[name]
    ]
    print(markdown_table(["", *results], rows))
    print(f"\n{hardware()}; float32 matrix rate {matrix_rate():.0f} GFLOP/s; {texts} texts")


if __name__ == "__main__":
    typer.run(main)

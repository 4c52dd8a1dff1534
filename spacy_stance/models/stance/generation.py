"""Greedy decoding."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from spacy_stance.models.runtime.batching import batch_tokens, packed_batches
from spacy_stance.models.stance import packed_bart
from spacy_stance.models.stance.prompt_tree import PromptTree


class Prompt(NamedTuple):
    """The encoder's input, and the decoder's tokens to go on from."""

    source: tuple[int, ...]
    prefix: list[int]
    # A guess at what follows. It changes no result: one pass checks it, and saves a pass for
    # each token that it has right.
    draft: Sequence[int] = ()


class Completion(NamedTuple):
    """What the decoder added to a prompt."""

    log_probability: float
    # Without the prefix, and without the stop token.
    tokens: list[int]


def complete(
    bart: Any,
    logits_of: Callable[[Tensor], Tensor],
    prompts: Sequence[Prompt],
    *,
    stops: list[int],
    max_tokens: int,
    never_first: Sequence[int] = (),
) -> list[Completion]:
    """Prompts with the same source share the encoder's pass."""
    by_source: dict[tuple[int, ...], list[int]] = {}
    for index, prompt in enumerate(prompts):
        by_source.setdefault(prompt.source, []).append(index)
    sources, scores = list(by_source), [0.0] * len(prompts)
    generated: list[list[int]] = [[] for _ in prompts]
    budget = batch_tokens(bart.shared.weight.device)
    for batch in packed_batches([len(source) for source in sources], budget):
        memory = packed_bart.encode(bart, [sources[i] for i in batch])
        memory.projections = {}
        running = {i: tree for tree, own in enumerate(batch) for i in by_source[sources[own]]}
        for step in range(max_tokens):
            trees = [PromptTree() for _ in batch]
            # A source whose prompts have all ended still needs a token.
            ends = [tree.add(prompts[0].prefix[:1]) for tree in trees]
            places: list[tuple[int, int]] = []
            rows: dict[int, range] = {}
            for i, t in running.items():
                draft = [] if step else list(prompts[i].draft)
                nodes = trees[t].add(prompts[i].prefix + generated[i] + draft)[-1 - len(draft) :]
                rows[i] = range(len(places), len(places) + len(nodes))
                places += [(t, len(ends[t]) + offset) for offset in range(len(nodes))]
                ends[t] += nodes
            states = packed_bart.decode(bart, memory, trees, ends).split([*map(len, ends)])
            log_p = logits_of(torch.stack([states[t][k] for t, k in places])).log_softmax(dim=1)
            if step == 0:
                for own in rows.values():
                    log_p[own.start, list(never_first)] = -torch.inf
            best, tokens = (column.tolist() for column in log_p.max(dim=1))
            for i, own in rows.items():
                for row, guess in zip(own, [*prompts[i].draft, None], strict=False):
                    scores[i] += best[row]
                    if tokens[row] not in stops:
                        generated[i].append(tokens[row])
                    if tokens[row] in stops or len(generated[i]) == max_tokens:
                        del running[i]
                        break
                    if tokens[row] != guess:
                        break
            if not running:
                break
    return [Completion(*completion) for completion in zip(scores, generated, strict=True)]

"""Generating the target that a text is about."""

from collections.abc import Sequence

import torch

from ..labels import AGAINST, FAVOR
from . import packed_bart
from .batching import packed_batches
from .prompt_tree import PromptTree
from .stance_network import BATCH_TOKENS, StanceNetwork
from .stance_settings import Pair
from .templates import Sequences

MAX_TARGET_TOKENS = 16


def name_targets(network: StanceNetwork, texts: Sequence[str]) -> list[str]:
    """Target prediction needs a stance, so try both sides and keep the likelier target."""
    prompts = [
        network.templates.for_target(Pair(text, "x"), side)
        for text in texts
        for side in (FAVOR, AGAINST)
    ]
    # Whole texts per batch, so that both sides share the encoder's pass where they can.
    sizes = [len(prompt.source) for prompt in prompts[::2]]
    named = [
        candidate
        for batch in packed_batches(sizes, BATCH_TOKENS)
        for candidate in _greedy(network, prompts[2 * batch.start : 2 * batch.stop])
    ]
    return [max(sides)[1] for sides in zip(named[::2], named[1::2], strict=True)]


def _greedy(network: StanceNetwork, prompts: Sequence[Sequences]) -> list[tuple[float, str]]:
    """The log-probability and text of each prompt's greedy completion."""
    tokenizer = network.templates.tokenizer
    sources = {source: i for i, source in enumerate(dict.fromkeys(p.source for p in prompts))}
    memory = packed_bart.encode(network.bart, list(sources))
    # What follows the target in the template, or a control token, ends it.
    stops = [*tokenizer.special_ids, prompts[0].output[prompts[0].blank.stop]]
    outputs = [prompt.output[: prompt.blank.start] for prompt in prompts]
    log_likelihoods = [0.0] * len(prompts)
    running = list(range(len(prompts)))
    for step in range(MAX_TARGET_TOKENS):
        trees = [PromptTree() for _ in sources]
        for tree in trees:
            tree.add(outputs[0][:1])
        tree_of = [sources[prompts[i].source] for i in running]
        ends = [trees[tree].add(outputs[i])[-1] for i, tree in zip(running, tree_of, strict=True)]
        states = packed_bart.decode(network.bart, memory, trees).split([len(t) for t in trees])
        last = torch.stack([states[tree][end] for tree, end in zip(tree_of, ends, strict=True)])
        log_p = network.vocabulary_logits(last).log_softmax(dim=1)
        if step == 0:
            log_p[:, stops + tokenizer.ids(" ")] = -torch.inf
        best, tokens = log_p.max(dim=1)
        for i, score, token in zip(running.copy(), best.tolist(), tokens.tolist(), strict=True):
            log_likelihoods[i] += score
            if token in stops:
                running.remove(i)
            else:
                outputs[i].append(token)
        if not running:
            break
    return [
        (score, tokenizer.text(output[prompt.blank.start :]).strip())
        for score, output, prompt in zip(log_likelihoods, outputs, prompts, strict=True)
    ]

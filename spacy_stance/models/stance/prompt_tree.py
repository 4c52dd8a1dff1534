"""All decoder prompts for one encoder input, as one sequence."""

from collections.abc import Sequence

import torch
from torch import Tensor


class PromptTree:
    """A trie of prompts: a shared prefix is computed once, and a token sees only its ancestors."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.positions: list[int] = []
        self._children: dict[tuple[int, int], int] = {}
        self._ancestry: list[list[int]] = []

    def __len__(self) -> int:
        return len(self.tokens)

    def add(self, prompt: Sequence[int]) -> list[int]:
        """The node of each token of the prompt."""
        path: list[int] = []
        for position, token in enumerate(prompt):
            node = self._children.setdefault((path[-1] if path else -1, token), len(self))
            path.append(node)
            if node == len(self):
                self.tokens.append(token)
                self.positions.append(position)
                self._ancestry.append(path.copy())
        return path

    def attention_mask(self) -> Tensor:
        """True where a node (the row) may see another: itself and its ancestors."""
        mask = torch.zeros(len(self), len(self), dtype=torch.bool)
        rows = [node for node, seen in enumerate(self._ancestry) for _ in seen]
        mask[rows, [ancestor for seen in self._ancestry for ancestor in seen]] = True
        return mask

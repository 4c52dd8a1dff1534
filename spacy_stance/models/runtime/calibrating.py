"""Fitting the maps from logits to probabilities, by maximum likelihood."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# A weak pull towards "no change" keeps the fit finite on small or separable data.
_PRIOR_STRENGTH = 0.5


def _minimise(summed_loss: Callable[[Tensor], Tensor], shape: tuple[int, ...]) -> Tensor:
    parameters = torch.zeros(shape, dtype=torch.double, requires_grad=True)
    optimizer = torch.optim.LBFGS([parameters], max_iter=200, line_search_fn="strong_wolfe")

    def step() -> Any:
        optimizer.zero_grad()
        loss = summed_loss(parameters) + _PRIOR_STRENGTH * parameters.square().sum()
        loss.backward()
        return loss

    optimizer.step(step)
    return parameters.detach()


def fit_softmax(logits: Tensor, gold: Tensor) -> dict[str, Any]:
    """The temperature, and the bias per class, of softmax(logits / temperature + bias)."""
    fitted = _minimise(
        lambda p: functional.cross_entropy(logits / p[0].exp() + p[1:], gold, reduction="sum"),
        (1 + logits.shape[1],),
    )
    return {"temperature": float(fitted[0].exp()), "bias": fitted[1:].tolist()}


def fit_sigmoids(margins: Tensor, gold: Tensor) -> dict[str, list[float]]:
    """Per label, the positive slope and the bias of sigmoid(margin * slope + bias)."""
    log_slope, bias = _minimise(
        lambda p: functional.binary_cross_entropy_with_logits(
            margins * p[0].exp() + p[1], gold.double(), reduction="sum"
        ),
        (2, margins.shape[1]),
    )
    return {"slope": log_slope.exp().tolist(), "bias": bias.tolist()}

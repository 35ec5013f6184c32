"""Muon: momentum whose update to each layer is made orthogonal, so no direction dominates it."""

import math
from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_ITERATIONS, _COEFFICIENTS = 5, (3.4445, -4.7750, 2.0315)  # the published Newton-Schulz steps
_ADAM_SIZE = 0.2  # of a typical Adam update, so that both can share a rate


class Muon(torch.optim.Optimizer):
    """Optimises hidden layers' weights. PyTorch's own Muon takes no convolutions."""

    def __init__(self, weights: Iterable[Tensor], rate: float) -> None:
        super().__init__(weights, {"lr": rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                update = _orthogonal(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                scale = group["lr"] * _ADAM_SIZE * math.sqrt(max(update.shape))
                weight.sub_(update.reshape(weight.shape), alpha=scale)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Bring every singular value near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    a, b, c = _COEFFICIENTS
    matrix = torch.nn.functional.normalize(matrix, dim=(0, 1))  # type: ignore[arg-type]
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return matrix

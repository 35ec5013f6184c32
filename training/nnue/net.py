"""The net in floating point: as it learns, and as it is exported."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import Module, Parameter, functional

from entrant.engines.core.nnue import HIDDEN_UNITS, SCALES
from entrant.training.nnue.bags import Bags
from entrant.training.nnue.method import Part

MOST_HIDDEN_WEIGHT = 127 / SCALES["hidden_weights"]
FIRST_SPREAD = 0.015
FIRST_BIAS = 0.3  # so that every unit starts inside its clipped range


class Layers(Module):
    """All that follows the two sides' sums. The output is the mover's logit."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.biases = Parameter(torch.full((width // 2,), FIRST_BIAS))
        self.hidden_weights = Parameter(_uniform(HIDDEN_UNITS, width))
        self.hidden_biases = Parameter(torch.full((HIDDEN_UNITS,), FIRST_BIAS))
        self.output_weights = Parameter(_uniform(HIDDEN_UNITS))
        self.output_bias = Parameter(torch.full((1,), -FIRST_BIAS))

    def judge(self, sums: Tensor) -> Tensor:
        half = self.biases.shape[0]
        own, other = torch.split(sums, half, 2)
        views = (own + other.flip(1) + self.biases).flatten(1)
        active = views.clamp(0, 1).square()
        hidden = functional.linear(active, self.hidden_weights, self.hidden_biases).clamp(0, 1)
        return (hidden * self.output_weights).sum(1) + self.output_bias + views[:, 0]


class Exported(Layers):
    def __init__(self, rows: Tensor) -> None:
        super().__init__(rows.shape[1])
        self.rows = Parameter(rows)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.judge(self.rows[inputs.long()].sum(2))[:, None]


class Learning(Layers):
    """Each row is a sum of terms, one from each Part that it belongs to."""

    def __init__(
        self, inputs: int, parts: Sequence[Part], width: int, device: torch.device
    ) -> None:
        super().__init__(width)
        terms, count = [], 0
        for part in parts:
            terms.append(count + np.unique(part.keys, axis=0, return_inverse=True)[1].ravel())
            count = int(terms[-1].max()) + 1
        rows = np.concatenate([part.rows for part in parts])
        order, sizes = np.argsort(rows, kind="stable"), np.bincount(rows, minlength=inputs)
        paces = np.concatenate([np.full(len(part.rows), part.pace, np.float32) for part in parts])
        self._rows = Bags(np.concatenate(terms)[order], sizes, count, device, paces[order])
        self.terms = Parameter(torch.randn(count, width) * FIRST_SPREAD)
        self.to(device)

    def rows(self) -> Tensor:
        return self._rows.sums(self.terms)

    def forward(self, inputs: NDArray[np.uint16]) -> Tensor:
        rows, sizes = self.rows(), np.full(2 * len(inputs), inputs.shape[2])
        sums = Bags(inputs.ravel(), sizes, len(rows), rows.device).sums(rows)
        return self.judge(sums.view(len(inputs), 2, -1))

    def keep_in_range(self) -> None:
        with torch.no_grad():
            self.hidden_weights.clamp_(-MOST_HIDDEN_WEIGHT, MOST_HIDDEN_WEIGHT)

    def exported(self) -> Exported:
        with torch.random.fork_rng(devices=[]):
            net = Exported(self.rows().detach().cpu())
        net.load_state_dict(self.state_dict(), strict=False)
        return net


def _uniform(*shape: int) -> Tensor:
    return (2 * torch.rand(shape) - 1) * float(shape[-1] ** -0.5)

"""Defines the NNUE in floating point: as it learns, and as it is exported."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import Module, Parameter, functional
from torch.optim import AdamW, Optimizer

from entrant.bots import nnue
from entrant.bots.model import Model, unpack_tensor
from entrant.engines.core.nnue import HIDDEN_UNITS, SCALES
from entrant.training.factorisation import Factor
from entrant.training.networks.export import export_onnx
from entrant.training.nnue import student
from entrant.training.nnue.bags import Bags
from entrant.training.nnue.examples import Examples, Positions

MAX_HIDDEN_WEIGHT = 127 / SCALES["hidden_weights"]
LATER_RATE = 1 / 3  # scales the rate of a net that starts trained, or it would forget too much
MAX_DECAY = 0.01  # in one step
EXPORT_CHECKS = 256  # positions
ACTIVE_SCALE = SCALES["hidden_biases"] // SCALES["hidden_weights"]
FIRST_SPREAD = 0.015
FIRST_BIAS = 0.3  # so that every unit starts inside its clipped range


class Layers(Module):
    """Runs the layers that follow the two sides' accumulators."""

    hidden_units = HIDDEN_UNITS

    def __init__(self, width: int) -> None:
        super().__init__()
        self.biases = Parameter(torch.full((width // 2,), FIRST_BIAS))
        self.hidden_weights = Parameter(_uniform(self.hidden_units, width))
        self.hidden_biases = Parameter(torch.full((self.hidden_units,), FIRST_BIAS))
        self.output_weights = Parameter(_uniform(self.hidden_units))
        self.output_bias = Parameter(torch.full((1,), -FIRST_BIAS))

    def on_grid(self, values: Tensor, scale: int) -> Tensor:
        """Return the values as they are. A subclass may round them as the integer net does."""
        return values

    def judge(self, sums: Tensor) -> tuple[Tensor, Tensor]:
        """Return the mover's logit and the hidden units."""
        half = self.biases.shape[0]
        own, other = torch.split(sums, half, 2)
        views = self.on_grid(own + other.flip(1) + self.biases, SCALES["biases"]).flatten(1)
        active = self.on_grid(views.clamp(0, 1).square(), ACTIVE_SCALE)  # SCReLU
        weights = rounded(self.hidden_weights, SCALES["hidden_weights"])
        hidden = functional.linear(active, weights, self.hidden_biases).clamp(0, 1)
        # Skip connection: one accumulator value is added straight to the output, so the hidden
        # layer learns only the non-linear part.
        return (hidden * self.output_weights).sum(1) + self.output_bias + views[:, 0], hidden


class Export(NamedTuple):
    """Holds the arguments of ``export_onnx`` that differ between games."""

    net: Module
    inputs: Mapping[str, NDArray[np.float32]]
    outputs: Sequence[str]
    free_axes: Mapping[str, Mapping[int, str]] | None = None


class FactorisedStudent(student.Student, Layers):
    """Trains a model of the kind ``nnue``, and exports it as ONNX.

    It uses feature factorisation: each row of its table is a fixed base plus a term per factor.
    """

    base: Tensor
    table_name = "rows"
    scales: Mapping[str, int] = SCALES  # what 1.0 is, in each tensor of a model
    decay = 1.6  # the terms' weight decay over one pass, so it counts less in a larger window

    def __init__(
        self, width: int, shape: tuple[int, int], parts: Sequence[Factor], device: torch.device
    ) -> None:
        super().__init__(width)
        self._rows, count = factorised(parts, shape[0], device)
        self.terms = Parameter(torch.randn(count, shape[1]) * FIRST_SPREAD)
        self.register_buffer("base", torch.zeros(shape))

    def can_start_from(self, model: Model) -> bool:
        return bool(model["kind"] == nnue.KIND and model["width"] == 2 * len(self.biases))

    def start_from(self, model: Model) -> None:
        """Take a net's weights. Its table becomes the base, which weight decay leaves alone."""
        self.rate *= LATER_RATE
        with torch.no_grad():
            self.terms.zero_()
            for name, form in model["tensors"].items():
                values = unpack_tensor(model["tensors"], name, form["dtype"], form["shape"])
                weights = self.weights_named(name)
                weights.copy_(torch.tensor(values).view(weights.shape) / self.scales[name])

    def weights_named(self, name: str) -> Tensor:
        """Return what takes a model's tensor of this name."""
        return self.base if name == self.table_name else self.get_parameter(name)

    def optimiser(self) -> Optimizer:
        layers = [each for each in self.parameters() if each is not self.terms]
        groups: list[dict[str, Any]] = [
            {"params": [self.terms]},
            {"params": layers, "weight_decay": 0.0},
        ]
        return AdamW(groups, self.rate, fused=True)

    def schedule(self, optimiser: Optimizer, step: student.Step) -> None:
        super().schedule(optimiser, step)
        decay = min(self.decay * self.batch / step.positions, MAX_DECAY)
        optimiser.param_groups[0]["weight_decay"] = decay / self.rate

    def export(self, path: Path, checks: Positions, metadata: Mapping[str, str]) -> Path:
        net, inputs, outputs, axes = self.exported(checks.examples, checks.kept[-EXPORT_CHECKS:])
        export_onnx(path, net, inputs, outputs, metadata, axes)
        return path

    def exported(self, examples: Examples, picks: NDArray[Any]) -> Export:
        """Return the net to export, with the inputs of these positions to check it on."""
        raise NotImplementedError

    def table(self) -> Tensor:
        """Return the feature weights: each row's base plus its terms."""
        return self.base + self._rows.sums(self.terms)

    def keep_in_range(self) -> None:
        with torch.no_grad():
            self.hidden_weights.clamp_(-MAX_HIDDEN_WEIGHT, MAX_HIDDEN_WEIGHT)

    def copied_to(self, net_with_table: Callable[[Tensor], Module]) -> Module:
        """Copy the weights into a net on the CPU that has a plain table."""
        with torch.random.fork_rng(devices=[]):
            net = net_with_table(self.table().detach().cpu())
        net.load_state_dict(self.state_dict(), strict=False)
        return net


def factorised(parts: Sequence[Factor], rows: int, device: torch.device) -> tuple[Bags, int]:
    """Return the terms of each of a table's ``rows``, and how many terms there are."""
    terms, count = [], 0
    for part in parts:
        terms.append(count + np.unique(part.keys, axis=0, return_inverse=True)[1].ravel())
        count = int(terms[-1].max()) + 1
    owners = np.concatenate([part.rows for part in parts])
    order, sizes = np.argsort(owners, kind="stable"), np.bincount(owners, minlength=rows)
    paces = np.concatenate([np.full(len(part.rows), part.pace, np.float32) for part in parts])
    return Bags(np.concatenate(terms)[order], sizes, count, device, paces[order]), count


def rounded(exact: Tensor, scale: int) -> Tensor:
    """Quantise as the integer net will, with a straight-through estimator for the gradient."""
    return exact + ((exact * scale).round() / scale - exact).detach()


def floored(exact: Tensor, scale: int) -> Tensor:
    return exact + ((exact * scale).floor() / scale - exact).detach()


def value_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Return the cross-entropy beyond the labels' own, so that a perfect net has none."""
    loss = functional.binary_cross_entropy_with_logits(logits, labels)
    return loss - functional.binary_cross_entropy(labels, labels)


def _uniform(*shape: int) -> Tensor:
    return (2 * torch.rand(shape) - 1) * float(shape[-1] ** -0.5)

"""Gomoku's NNUE with links in floating point, and the feature factorisation of its links."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import Parameter
from torch.optim import Optimizer

from entrant.bots.gomoku.tensors import LINKED_KIND
from entrant.bots.model import Model
from entrant.engines.core.nnue import HIDDEN_UNITS, SCALES
from entrant.engines.gomoku.links import LINK_SHAPE, STEP_SORTS, outline_sorts
from entrant.engines.gomoku.nnue import (
    CELL_SCALES,
    LINK_SCALES,
    LINK_UNITS,
    POLICY_GAIN,
    POOL_DIVISOR,
    POOL_LIMIT,
)
from entrant.training.factorisation import Factor
from entrant.training.gomoku.nnue_cells import Shard, link_units
from entrant.training.gomoku.nnue_examples import replayed_with_links
from entrant.training.gomoku.nnue_net import CellLayers, CellNet, GomokuStudent
from entrant.training.nnue.examples import Examples
from entrant.training.nnue.net import (
    FIRST_SPREAD,
    LATER_RATE,
    Export,
    factorised,
    floored,
    rounded,
)
from entrant.training.nnue.student import Losses, Step
from entrant.training.nnue.swings import SwingHead, swing_loss

LINK_DECAY = 0.3  # as a share of the cells' weight decay
MAX_MIX = 1.99  # which an int16 holds
MAX_LINK_WEIGHT = 2.0  # so that a cell's sum seldom wraps, which it does at 4
FIRST_OWN_WEIGHT = 0.08  # of a cell's own rows, so that its units start inside their range


class _LinkLayers(CellLayers, SwingHead):
    """Holds every weight but the tables of ``cell_rows`` and ``link_rows``."""

    def add_layers(self, width: int) -> None:
        super().add_layers(width)
        # These start at zero, so links change nothing in a net that had none until they are learnt.
        self.link_mix = Parameter(torch.zeros(LINK_UNITS // 2, width))
        self.link_policy_weights = Parameter(torch.zeros(HIDDEN_UNITS, LINK_UNITS))
        self.link_policy_biases = Parameter(torch.zeros(LINK_UNITS))
        self.add_swings()

    def accumulators(self, units: Tensor, seats: Tensor) -> tuple[Tensor, Tensor]:
        sums, pooled = super().accumulators(units[:, :-LINK_UNITS], seats)
        linked = (units[:, -LINK_UNITS:] / POOL_DIVISOR).clamp(max=POOL_LIMIT)
        return sums + self.mixed(linked.view(linked.shape[0], 2, -1)), pooled

    def mixed(self, pools: Tensor) -> Tensor:
        """Return what the pools of links add to the accumulators."""
        return pools @ self.link_mix

    def move_weights(self, hidden: Tensor) -> Tensor:
        linked = POLICY_GAIN * (hidden @ self.link_policy_weights + self.link_policy_biases)
        return torch.cat([super().move_weights(hidden), linked], 1)


class _LinkedNet(CellNet, _LinkLayers):
    """Runs the net as it is exported. Links of zeros may pad a position's links."""

    def __init__(self, cell_rows: Tensor, link_rows: Tensor) -> None:
        super().__init__(cell_rows)
        self.link_rows = Parameter(link_rows)

    def mixed(self, pools: Tensor) -> Tensor:
        """Round each product as the integer net does, which would slow training down."""
        products = pools[:, :, :, None] * rounded(self.link_mix, LINK_SCALES["link_mix"])
        return floored(products + 0.5 / SCALES["rows"], SCALES["rows"]).sum(2)

    def forward(self, seats: Tensor, cells: Tensor, *links: Tensor) -> tuple[Tensor, ...]:
        units, pairs = self.units(seats, cells), links[0].long()
        rows = self.link_rows[pairs[:, :, 1] % prod(LINK_SHAPE)]
        rows = torch.where(pairs[:, :, 1:] < prod(LINK_SHAPE), rows, rows.roll(LINK_UNITS // 2, 2))
        sums = (0 * units[:, :, :LINK_UNITS]).scatter_add(1, pairs[:, :, :1].expand_as(rows), rows)
        logit, policy, hidden = self.outputs(torch.cat([units, link_units(sums)], 2), seats, cells)
        return logit, policy, self.swings(hidden)


class LinkedStudent(GomokuStudent, _LinkLayers):
    """Trains a model of the kind ``linked-nnue``. It can start from a net without links too."""

    link_base: Tensor
    scales = SCALES | CELL_SCALES | LINK_SCALES
    more_units = LINK_UNITS

    def __init__(self, width: int, device: torch.device) -> None:
        super().__init__(width, device)
        self._link_rows, count = factorised(list(_link_factors()), prod(LINK_SHAPE), device)
        self.link_terms = Parameter(torch.randn(count, LINK_UNITS) * FIRST_SPREAD)
        base = torch.zeros(*LINK_SHAPE, LINK_UNITS)
        base[..., -1, :] = FIRST_OWN_WEIGHT
        base[:, 0, 0] = 0
        self.register_buffer("link_base", base.flatten(0, -2))
        self._link_pace = 1.0
        self.to(device)

    def can_start_from(self, model: Model) -> bool:
        alike = model["kind"] == LINKED_KIND and model["width"] == 2 * len(self.biases)
        return alike or super().can_start_from(model)

    def start_from(self, model: Model) -> None:
        super().start_from(model)
        if model["kind"] == LINKED_KIND:
            self.link_terms.data.zero_()
        else:
            self._link_pace = 1 / LATER_RATE  # the links are new, so they learn at the full rate

    def weights_named(self, name: str) -> Tensor:
        return self.link_base if name == "link_rows" else super().weights_named(name)

    def optimiser(self) -> Optimizer:
        optimiser = super().optimiser()
        layers = optimiser.param_groups[1]["params"]
        layers[:] = [each for each in layers if each is not self.link_terms]
        optimiser.add_param_group({"params": [self.link_terms], "pace": self._link_pace})
        return optimiser

    def schedule(self, optimiser: Optimizer, step: Step) -> None:
        super().schedule(optimiser, step)
        decay = optimiser.param_groups[0]["weight_decay"] * LINK_DECAY
        optimiser.param_groups[2]["weight_decay"] = decay / self._link_pace

    def keep_in_range(self) -> None:
        super().keep_in_range()
        self.link_mix.data.clamp_(-MAX_MIX, MAX_MIX)

    def link_table(self) -> Tensor:
        """Return ``link_rows``: each row's base plus its terms."""
        table = self.link_base + self._link_rows.sums(self.link_terms)
        return rounded(table.clamp(-MAX_LINK_WEIGHT, MAX_LINK_WEIGHT), LINK_SCALES["link_rows"])

    def shard(self, examples: Examples, picks: NDArray[Any]) -> Shard:
        return replayed_with_links(examples, picks)

    def links(self) -> Tensor:
        """Follow the mover's rows with the opponent's, which have their halves swapped."""
        table = self.link_table()
        return torch.cat([table, table.roll(LINK_UNITS // 2, 1)])

    def swing_losses(self, hidden: Tensor, changes: Tensor) -> Losses:
        return {"swing loss": swing_loss(self.swings(hidden), changes)}

    def exported(self, examples: Examples, picks: NDArray[Any]) -> Export:
        plain = super().exported(examples, picks)
        each = [self.shard(examples, picks[i : i + 1])[2] for i in range(len(picks))]
        links = np.zeros((len(picks), max(1, *map(len, each)), 2), np.float32)
        for padded, own in zip(links, each, strict=True):
            padded[: len(own)] = own
        link_rows = self.link_table().detach().cpu()
        net = self.copied_to(lambda cell_rows: _LinkedNet(cell_rows, link_rows))
        free = {**(plain.free_axes or {}), "links": {1: "links"}}
        return Export(net, {**plain.inputs, "links": links}, [*plain.outputs, "swings"], free)


def _link_factors() -> Iterator[Factor]:
    role, outline, grade, step = np.indices(LINK_SHAPE).reshape(4, -1)
    others = np.array(
        [[_without(sorts, sort) for sort in (*STEP_SORTS, 0)] for sorts in outline_sorts()]
    )[outline, step]
    rows = np.flatnonzero((outline > 0) | (grade > 0))
    best, second, _, _ = others.T
    for keys, pace in [
        ([step], 0.3),
        ([step, grade], 0.4),
        ([step, best], 0.5),
        ([step, best, second], 0.5),
        ([step, best, grade], 0.4),
        ([step, outline], 0.4),
        ([step, outline, grade], 0.2),
        ([step, role, best], 0.3),
        ([step, role, best, second, grade], 0.15),
    ]:
        yield Factor(rows, np.stack(keys, 1)[rows], pace)


def _without(sorts: Sequence[int], sort: int) -> list[int]:
    """Return an outline's sorts but for the one on the link's own line, highest first."""
    others = list(sorts)
    if sort in others:
        others.remove(sort)
    return [*others, 0][:4]

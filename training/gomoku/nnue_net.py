"""Gomoku's NNUE in floating point, with its feature factorisation."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import Parameter, functional

from entrant.engines.core.nnue import HIDDEN_UNITS, LOGIT, SCALES
from entrant.engines.gomoku.inputs import (
    PATTERN_SHAPE,
    RECORD_LENGTH,
    REPLY_SHAPE,
    ROW_COUNT,
    SEAT_COUNT,
    line_arms,
    pattern_kinds,
)
from entrant.engines.gomoku.nnue import CELL_SCALES, POLICY_GAIN, POOL_DIVISOR, POOL_LIMIT
from entrant.engines.gomoku.shapes import pattern_shapes, pattern_threats
from entrant.training.factorisation import Factor
from entrant.training.gomoku.nnue_cells import (
    FIRST_SEAT_ROW,
    REACHED,
    REPLIES,
    ROWS,
    CellBuffers,
    CompiledCells,
    Shard,
    TorchCells,
)
from entrant.training.gomoku.nnue_examples import replayed
from entrant.training.nnue.bags import as_tensor
from entrant.training.nnue.examples import Examples
from entrant.training.nnue.net import (
    Export,
    FactorisedStudent,
    Layers,
    floored,
    rounded,
    value_loss,
)
from entrant.training.nnue.student import Losses

MOVE_WEIGHT = 0.05  # the weight of the move loss, where the value loss has 1

# A term that many cells of a position share has a large effect on their sum, so it learns slowly.
COMMON_PACE = 0.3
LINE_PACES = {4: 0.15, 3: 0.5, 2: 0.3}  # by how far from the cell a term looks
HALF_PACE = 0.3  # for one arm, or one colour's stones
PATTERN_PACE, ROLE_PACE, SHAPE_PACE = 0.4, 0.15, 0.5
PLAIN_SHAPES, MODEST_SHAPES = 3, 8  # the highest shape of each class

# The cells, in a shard for each thread; the labels; and the searches' own scores.
_Batch = tuple[list[Shard], NDArray[Any], NDArray[Any]]


class CellLayers(Layers):
    """Holds every weight but the table of ``cell_rows``."""

    def add_layers(self, width: int) -> None:
        self.rows = Parameter(torch.zeros(SEAT_COUNT, width))
        self.skip_weights = Parameter(torch.randn(width) * 0.1)
        self.policy_weights = Parameter(torch.randn(HIDDEN_UNITS, width) * 0.02)
        self.policy_biases = Parameter(torch.randn(width) * 0.02)
        self.reply_ranks = Parameter(torch.zeros(REPLY_SHAPE))

    def on_grid(self, values: Tensor, scale: int) -> Tensor:
        return rounded(values, scale)

    def heads(self, units: Tensor, seats: Tensor) -> tuple[Tensor, Tensor]:
        """Turn each position's sums of units into the mover's logit and the hidden units."""
        sums, pooled = self.accumulators(units, seats)
        logits, hidden = self.judge(sums)
        skip = (pooled * self.skip_weights).sum(1)  # a skip connection
        return logits + skip, hidden

    def accumulators(self, units: Tensor, seats: Tensor) -> tuple[Tensor, Tensor]:
        """Return each position's two accumulators, and its pools."""
        units = rounded(units, CELL_SCALES["cell_rows"])
        pooled = floored(units / POOL_DIVISOR, SCALES["rows"]).clamp(max=POOL_LIMIT)
        sides = pooled.view(pooled.shape[0], 2, -1)
        rows = rounded(self.rows, SCALES["rows"])
        return functional.embedding(seats, rows) + torch.cat([sides, 0 * sides], 2), pooled

    def move_weights(self, hidden: Tensor) -> Tensor:
        """Return the vectors whose product with a cell's units is its logit as a move."""
        return POLICY_GAIN * (hidden @ self.policy_weights + self.policy_biases)


class CellNet(CellLayers):
    """Runs the net as it is exported. Records of zeros may pad a position's cells."""

    def __init__(self, cell_rows: Tensor) -> None:
        super().__init__(2 * cell_rows.shape[1])
        self.add_layers(2 * cell_rows.shape[1])
        self.cell_rows = Parameter(cell_rows)

    def forward(self, seats: Tensor, cells: Tensor) -> tuple[Tensor, ...]:
        return self.outputs(self.units(seats, cells), seats, cells)[:2]

    def units(self, seats: Tensor, cells: Tensor) -> Tensor:
        rows = self.cell_rows[cells[:, :, ROWS].long()]
        sums = torch.cat([rows[:, :, :6].sum(2), rows[:, :, 6:].sum(2)], 2)
        bases = self.cell_rows[FIRST_SEAT_ROW + seats.long()].flatten(1)
        return (sums + bases[:, None]).clamp(0, 1) * cells[:, :, REACHED, None]

    def outputs(self, units: Tensor, seats: Tensor, cells: Tensor) -> tuple[Tensor, ...]:
        """Return the mover's logit, each cell's logit as a move, and the hidden units."""
        logits, hidden = self.heads(units.sum(1), seats.long())
        replies = cells[:, :, REPLIES].long()
        steps, _, side = REPLY_SHAPE
        entries = replies // side**2 % steps, replies // side % side, replies % side
        products = (units * self.move_weights(hidden)[:, None]).sum(2)
        return logits[:, None], products + self.reply_ranks[entries].sum(2), hidden


class GomokuStudent(FactorisedStudent, CellLayers):
    table_name, scales = "cell_rows", SCALES | CELL_SCALES
    batch, rate, decay = 2048, 0.006, 2.0
    more_units = 0  # of a cell, beyond the width

    def __init__(self, width: int, device: torch.device) -> None:
        factors = [*_line_factors(), *_pattern_factors(), *_seat_factors()]
        super().__init__(width, (ROW_COUNT, width // 2), factors, device)
        self.add_layers(width)
        self.to(device)
        self._cell_buffers = CellBuffers(width + self.more_units)
        self._shards = torch.get_num_threads() if device.type == "cpu" else 1

    def table(self) -> Tensor:
        return rounded(super().table(), CELL_SCALES["cell_rows"])

    def prepare(self, examples: Examples, picks: NDArray[Any]) -> _Batch:
        facts = examples["facts"][picks]
        picks = picks[np.lexsort((facts[:, 2], facts[:, 1]))]  # so that few boards are set up
        count = min(self._shards, len(picks))
        dealt = [picks[first::count] for first in range(count)]
        labels, scores = (examples[name][np.concatenate(dealt)] for name in ("labels", "scores"))
        return [self.shard(examples, each) for each in dealt], labels, scores

    def shard(self, examples: Examples, picks: NDArray[Any]) -> Shard:
        return replayed(examples, picks)

    def losses_of(self, batch: _Batch) -> Losses:
        (shards, labels, scores), device = batch, self.terms.device
        seats = as_tensor(np.concatenate([shard[1][:, :2] for shard in shards]), device)
        cells = self.cells(shards)
        logits, hidden = self.heads(cells.sums, seats.long())
        move_loss = cells.move_loss(self.move_weights(hidden), self.reply_ranks.flatten())
        return {
            "loss": value_loss(logits, as_tensor(labels, device)),
            "move loss": MOVE_WEIGHT * move_loss,
            **self.swing_losses(hidden, as_tensor(scores, device) - LOGIT * logits.detach()),
        }

    def swing_losses(self, hidden: Tensor, changes: Tensor) -> Losses:
        """Return the loss of the swings, if the net has any. The search made these ``changes``."""
        return {}

    def cells(self, shares: Sequence[Shard]) -> CompiledCells | TorchCells:
        if self.terms.device.type == "cpu":
            return CompiledCells(self.table(), shares, self._cell_buffers, self.links())
        return TorchCells(self.table(), shares, self.links())

    def links(self) -> Tensor | None:
        """Return the rows of both sides' links, if the net has any."""
        return None

    def exported(self, examples: Examples, picks: NDArray[Any]) -> Export:
        records, headers = replayed(examples, picks)
        counts = headers[:, 2]
        cells = np.zeros((len(picks), counts.max(), RECORD_LENGTH), np.float32)
        cells[np.arange(counts.max()) < counts[:, None]] = records
        inputs = {"seats": headers[:, :2].astype(np.float32), "cells": cells}
        free = {"cells": {1: "cells"}, "policy": {1: "cells"}}
        return Export(self.copied_to(CellNet), inputs, ["logit", "policy"], free)


def _line_factors() -> Iterator[Factor]:
    lines = line_arms()
    rows = np.arange(len(lines))

    def factor(keys: Sequence[Sequence[Sequence[int]]], pace: float) -> Factor:
        """Make a factor whose keys are sets of arms. A wall is a fourth kind of content."""
        codes = [sorted(int("1" + "".join(map(str, arm)), 4) for arm in key) for key in keys]
        stones = np.array([sum(map(bool, (c for arm in key for c in arm))) for key in keys])
        return Factor(
            rows, np.array(codes), pace * np.choose(stones, [COMMON_PACE, 0.4, 1], mode="clip")
        )

    for reach, pace in LINE_PACES.items():
        yield factor([[arm[:reach] for arm in line] for line in lines], pace)
    for blocker in 1, 2:
        yield factor(
            [[arm[: [*arm, blocker].index(blocker)] for arm in line] for line in lines], HALF_PACE
        )
    arms = [factor([[line[i]] for line in lines], HALF_PACE) for i in range(2)]
    yield Factor(*(np.concatenate(fields) for fields in zip(*arms, strict=True)))


def _pattern_factors() -> Iterator[Factor]:
    first = np.unique(pattern_kinds(), return_index=True)[1]
    whose, role, kind = np.indices(PATTERN_SHAPE).reshape(3, -1)
    shapes, threats = (
        np.array(pattern_shapes())[first][kind],
        np.take(pattern_threats(), first)[kind],
    )
    rows = FIRST_SEAT_ROW - len(kind) + np.arange(len(kind))
    paces = np.choose((shapes > PLAIN_SHAPES) + (shapes > MODEST_SHAPES) * 1, [COMMON_PACE, 0.5, 1])
    best = paces[:, 0]
    yield Factor(rows, np.stack([whose, kind], 1), PATTERN_PACE * best)
    yield Factor(rows, np.stack([whose, role, kind], 1), ROLE_PACE * best)
    yield Factor(rows, np.stack([whose, role, threats], 1), SHAPE_PACE * best)
    yield Factor(rows, np.stack([whose, shapes[:, 0], shapes[:, 1]], 1), SHAPE_PACE * best)
    keys = np.stack([whose.repeat(4), shapes.ravel()], 1)
    yield Factor(rows.repeat(4), keys, SHAPE_PACE * paces.ravel())


def _seat_factors() -> Iterator[Factor]:
    seats = np.arange(SEAT_COUNT)
    yield Factor(FIRST_SEAT_ROW + seats, seats, COMMON_PACE)
    yield Factor(FIRST_SEAT_ROW + seats, 0 * seats, COMMON_PACE)

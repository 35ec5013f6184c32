"""Runs the net's layer of cells over a batch: in PyTorch on a GPU, and compiled on a CPU.

Both classes offer ``sums``, which is each position's units summed over its cells, and
``move_loss``, which is the cross-entropy of the chosen moves under the policy's weights. Given a
table of ``links``, they run the layer of links too, and its units follow a cell's others.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import accumulate, pairwise
from operator import iadd
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from entrant.engines.gomoku.gradients import CellLayer, LinkLayer
from entrant.engines.gomoku.inputs import ROW_COUNT, SEAT_COUNT
from entrant.engines.gomoku.nnue import CELL_SCALES, LINK_LIMIT, LINK_SCALES
from entrant.training.nnue.bags import as_tensor, sum_rows

# The columns of a cell's record, which engines/gomoku/inputs.pxd describes.
ROWS, REPLIES, REACHED, STANDING = slice(12), slice(12, 14), 14, 15
CHOSEN = 2
FIRST_SEAT_ROW = ROW_COUNT - SEAT_COUNT
MAX_LOGIT = 60.0
LINK_RANGE = 256 / LINK_SCALES["link_rows"]  # of a sum of links, which is a byte
_TABLE_FORMS = (CELL_SCALES["cell_rows"], np.int16), (LINK_SCALES["link_rows"], np.int8)

Result = TypeVar("Result")
Backward = Callable[[NDArray[Any]], list[NDArray[Any]]]
Shard = tuple[NDArray[Any], ...]  # one thread's records and headers, and its links if it has any


def link_units(sums: Tensor) -> Tensor:
    """Wrap sums of links as the integer net does, and clip them."""
    wraps = (sums / LINK_RANGE + 0.5).floor()
    return functional.hardtanh(sums - LINK_RANGE * wraps, 0, LINK_LIMIT)


class TorchCells:
    def __init__(self, table: Tensor, shares: Sequence[Shard], links: Tensor | None = None) -> None:
        self._records, headers = (
            torch.cat([as_tensor(share[field], table.device) for share in shares])
            for field in range(2)
        )
        records, seats, counts = self._records, headers[:, :2].long(), headers[:, 2].long()
        self._count = len(seats)
        self._owners = torch.repeat_interleave(counts, output_size=len(records))
        sums = sum_rows(table, records[:, ROWS].reshape(-1, 6)).view(len(records), -1)
        bases = functional.embedding(seats, table[FIRST_SEAT_ROW:]).flatten(1)
        sums = sums + bases.index_select(0, self._owners)
        self._units = functional.hardtanh(sums, 0, 1) * records[:, REACHED, None]
        if links is not None:
            received = []
            for share in shares:
                cells, rows = as_tensor(share[2], table.device).long().T
                empty = links.new_zeros(len(share[0]), links.shape[1])
                received.append(empty.index_add(0, cells, links.index_select(0, rows)))
            self._units = torch.cat([self._units, link_units(torch.cat(received))], 1)
        self.sums = self._by_position(self._units)

    def move_loss(self, weights: Tensor, replies: Tensor) -> Tensor:
        standing = self._records[:, STANDING]
        ranks = (self._units * weights.index_select(0, self._owners)).sum(1)
        ranks = ranks + sum_rows(replies[:, None], self._records[:, REPLIES])[:, 0]
        ranks, chosen = ranks.clamp(-MAX_LOGIT, MAX_LOGIT), (standing == CHOSEN).float()
        totals = self._by_position(ranks.exp() * (standing > 0)).clamp(min=1e-30)
        loss = (self._by_position(chosen) * totals.log()).sum() - (ranks * chosen).sum()
        return loss / chosen.sum().clamp(min=1)

    def _by_position(self, values: Tensor) -> Tensor:
        return values.new_zeros(self._count, *values.shape[1:]).index_add(0, self._owners, values)


class CellBuffers:
    """Keeps threads and arrays from one batch to the next, since fresh pages are slow."""

    def __init__(self, width: int) -> None:
        self.threads = ThreadPoolExecutor(torch.get_num_threads())
        self.width = width
        self._arrays: dict[int, NDArray[np.int16]] = {}

    def layer(self, number: int, share: Shard) -> CellLayer:
        if len(self._arrays.get(number, ())) <= len(share[0]):
            self._arrays[number] = np.empty((2 * len(share[0]) + 1, self.width), np.int16)
        return CellLayer(share[0], share[1], self._arrays[number])


class CompiledCells:
    """Runs the cell layer on a CPU. Both losses' gradients reach the table in one pass."""

    def __init__(
        self,
        table: Tensor,
        shares: Sequence[Shard],
        workshop: CellBuffers,
        links: Tensor | None = None,
    ) -> None:
        self._threads = workshop.threads
        self._layers = [workshop.layer(*each) for each in enumerate(shares)]
        ends = list(accumulate((len(share[1]) for share in shares), initial=0))
        self._spans = [slice(*pair) for pair in pairwise(ends)]
        self._weights = np.zeros((ends[-1], workshop.width), np.float32)
        self._tables = [table] if links is None else [table, links]
        self._stacks: dict[CellLayer, list[CellLayer | LinkLayer]] = {  # a layer for each table
            layer: [layer] if links is None else [layer, LinkLayer(layer, share[2])]
            for layer, share in zip(self._layers, shares, strict=True)
        }

    @property
    def sums(self) -> Tensor:
        sums: Tensor = _Step.apply(self._activate, *self._tables)  # type: ignore[no-untyped-call, unused-ignore]
        return sums

    def move_loss(self, weights: Tensor, replies: Tensor) -> Tensor:
        loss: Tensor = _Step.apply(self._judge, weights, replies)  # type: ignore[no-untyped-call, unused-ignore]
        return loss

    def _each(self, work: Callable[[CellLayer, slice], Result]) -> list[Result]:
        return list(self._threads.map(work, self._layers, self._spans))

    def _activate(self, *tables: NDArray[Any]) -> tuple[NDArray[Any], Backward]:
        forms = zip(tables, _TABLE_FORMS, strict=False)
        integers = [np.rint(table * scale).astype(dtype) for table, (scale, dtype) in forms]
        sums = np.empty_like(self._weights)

        def activate(cells: CellLayer, span: slice) -> None:
            for layer, rows in zip(self._stacks[cells], integers, strict=True):
                layer.activate(rows, sums[span])

        self._each(activate)

        def backward(slopes: NDArray[Any]) -> list[NDArray[Any]]:
            def spread(cells: CellLayer, span: slice) -> list[NDArray[Any]]:
                row_slopes = [np.zeros(table.shape, np.float32) for table in tables]
                for layer, rows in zip(self._stacks[cells], row_slopes, strict=True):
                    layer.add_slopes(slopes[span], self._weights[span], rows)
                return row_slopes

            return [reduce(iadd, each) for each in zip(*self._each(spread), strict=True)]

        return sums, backward

    def _judge(self, weights: NDArray[Any], replies: NDArray[Any]) -> tuple[NDArray[Any], Backward]:
        weight_slopes = np.zeros_like(weights)

        def judge(layer: CellLayer, span: slice) -> tuple[float, int, NDArray[Any]]:
            slopes = np.zeros_like(replies)
            return *layer.judge_moves(weights[span], replies, weight_slopes[span], slopes), slopes

        loss, count, reply_slopes = map(sum, zip(*self._each(judge), strict=True))

        def backward(slope: NDArray[Any]) -> list[NDArray[Any]]:
            share = np.float32(slope.item() / max(count, 1))
            self._weights = share * weights
            return [share * weight_slopes, np.multiply(share, reply_slopes)]

        return np.array(loss / max(count, 1), np.float32), backward


class _Step(torch.autograd.Function):
    """Wraps a function of arrays that returns its result and its backward pass."""

    @staticmethod
    def forward(context: Any, step: Any, *tensors: Tensor) -> Tensor:
        result, context.slopes = step(*(each.detach().numpy() for each in tensors))
        return torch.from_numpy(result)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return None, *map(torch.from_numpy, context.slopes(gradients[0].contiguous().numpy()))

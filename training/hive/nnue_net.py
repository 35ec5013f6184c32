"""Hive's NNUE in floating point, with its feature factorisation."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import Parameter

from entrant.engines.hive.inputs import BLANK_INPUT, INPUT_COUNT, NEAR_SHAPE
from entrant.engines.hive.tables import TABLE_SHAPES
from entrant.training.factorisation import Factor
from entrant.training.nnue.bags import as_tensor, row_summer
from entrant.training.nnue.examples import Examples
from entrant.training.nnue.net import Export, FactorisedStudent, Layers, value_loss
from entrant.training.nnue.student import Losses

TABLE_PACES = {1: 1.0, 2: 0.6}  # by how many axes a factor has
FINE_PACE = 0.2
BUGS, PIECE_CONTENTS = 8, 48

_Batch = tuple[Callable[[Tensor], Tensor], NDArray[Any]]  # what sums the features; the labels


class _Net(Layers):
    def __init__(self, rows: Tensor) -> None:
        super().__init__(rows.shape[1])
        self.rows = Parameter(rows)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.judge(self.rows[inputs.long()].sum(2))[0][:, None]


class HiveStudent(FactorisedStudent):
    batch = 4096

    def __init__(self, width: int, device: torch.device) -> None:
        super().__init__(width, (INPUT_COUNT, width), plain_factors(), device)
        self.to(device)

    def prepare(self, examples: Examples, picks: NDArray[Any]) -> _Batch:
        rows = examples["inputs"][picks].reshape(2 * len(picks), -1)
        return row_summer(rows, INPUT_COUNT, self.terms.device), examples["labels"][picks]

    def losses_of(self, batch: _Batch) -> Losses:
        sums_of, labels = batch
        logits, _ = self.judge(sums_of(self.table()).view(len(labels), 2, -1))
        return {"loss": value_loss(logits, as_tensor(labels, self.terms.device))}

    def exported(self, examples: Examples, picks: NDArray[Any]) -> Export:
        inputs = {"inputs": examples["inputs"][picks].astype(np.float32)}
        return Export(self.copied_to(_Net), inputs, ["logit"])


def table_factors(shapes: Iterable[tuple[int, ...]], first: int) -> Iterator[Factor]:
    """Factorise the tables from the row ``first`` on, by each axis and each pair of axes."""
    for shape in shapes:
        keys, axes = np.indices(shape).reshape(len(shape), -1).T, range(len(shape))
        rows = first + np.arange(len(keys))
        for chosen in dict.fromkeys([*combinations(axes, 1), *combinations(axes, 2), tuple(axes)]):
            yield Factor(rows, keys[:, chosen], TABLE_PACES.get(len(chosen), FINE_PACE))
        first += len(keys)


def plain_factors() -> list[Factor]:
    """Factorise the features that every Hive NNUE has."""
    factors = list(table_factors(TABLE_SHAPES.values(), 0))
    form, cell, content = np.indices(NEAR_SHAPE).reshape(3, -1)
    steps, rows = (cell + 5) // 6, BLANK_INPUT + 1 + np.arange(len(form))
    any_bug = np.where(content < PIECE_CONTENTS, content // BUGS, content)
    near = ((steps, content), 0.36), ((form, cell, any_bug), 0.24), ((form, steps, content), 0.24)
    return factors + [Factor(rows, np.stack(keys, axis=1), pace) for keys, pace in near]

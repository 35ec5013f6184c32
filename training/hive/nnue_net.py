"""Hive's NNUE in floating point, with its feature factorisation."""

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
from entrant.training.nnue.bags import as_tensor, sum_rows
from entrant.training.nnue.examples import Examples
from entrant.training.nnue.net import Export, Layers, Student, value_loss

TABLE_PACES = {1: 1.0, 2: 0.6}  # by how many axes a factor has
FINE_PACE = 0.2
BUGS, PIECE_CONTENTS = 8, 48


class _Net(Layers):
    def __init__(self, rows: Tensor) -> None:
        super().__init__(rows.shape[1])
        self.rows = Parameter(rows)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.judge(self.rows[inputs.long()].sum(2))[0][:, None]


class HiveStudent(Student):
    batch = 4096

    def __init__(self, width: int, device: torch.device) -> None:
        super().__init__(width, (INPUT_COUNT, width), _factors(), device)
        self.to(device)

    def losses(self, examples: Examples, picks: NDArray[Any]) -> dict[str, Tensor]:
        inputs, labels = (
            as_tensor(examples[name][picks], self.terms.device) for name in ("inputs", "labels")
        )
        sums = sum_rows(self.table(), inputs.flatten(0, 1))
        logits, _ = self.judge(sums.view(len(picks), 2, -1))
        return {"loss": value_loss(logits, labels)}

    def exported(self, examples: Examples, picks: NDArray[Any]) -> Export:
        inputs = {"inputs": examples["inputs"][picks].astype(np.float32)}
        return Export(self.copied_to(_Net), inputs, ["logit"])


def _factors() -> list[Factor]:
    factors, first = [], 0
    for shape in TABLE_SHAPES.values():
        keys, axes = np.indices(shape).reshape(len(shape), -1).T, range(len(shape))
        rows = first + np.arange(len(keys))
        for chosen in dict.fromkeys([*combinations(axes, 1), *combinations(axes, 2), tuple(axes)]):
            factors.append(Factor(rows, keys[:, chosen], TABLE_PACES.get(len(chosen), FINE_PACE)))
        first += len(keys)
    form, cell, content = np.indices(NEAR_SHAPE).reshape(3, -1)
    steps, rows = (cell + 5) // 6, BLANK_INPUT + 1 + np.arange(len(form))
    any_bug = np.where(content < PIECE_CONTENTS, content // BUGS, content)
    near = ((steps, content), 0.36), ((form, cell, any_bug), 0.24), ((form, steps, content), 0.24)
    return factors + [Factor(rows, np.stack(keys, axis=1), pace) for keys, pace in near]

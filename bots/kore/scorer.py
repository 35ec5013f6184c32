"""An ONNX net that scores the default bot's candidate orders."""

import numpy as np

from entrant.base.errors import InputError, WrongGameError
from entrant.bots.games import Facts, ModelFile, Options
from entrant.bots.kore.planner_bot import PLANNER, planner_bot
from entrant.bots.onnx_net import OnnxNet, not_finite, probes, trying
from entrant.engines.kore.planner import FEATURES

_LOWEST = float(np.finfo(np.float32).min)  # the score that stands for minus infinity


class NetScorer:
    def __init__(self, path: str) -> None:
        self.net = OnnxNet(path, game="kore")
        shapes = self.net.input_shapes
        if len(shapes) != 1 or len(shapes[0]) != 2 or shapes[0][1] != FEATURES:
            raise WrongGameError(f"{path}: expected Kore's input [N, {FEATURES}], found {shapes}")
        self._rows = shapes[0][0] if isinstance(shapes[0][0], int) else 0  # in a fixed batch
        with trying(f"{path}: the net does not run"):
            if max(self([row.tolist() for row in probes([FEATURES])])) <= _LOWEST:
                raise not_finite(path)

    def __call__(self, rows: list[list[float]]) -> list[float]:
        table, scores = np.array(rows, np.float32), []
        for batch in np.split(table, range(0, len(table), self._rows or len(table) or 1)[1:]):
            output = self.net.run(batch)[0]
            if output.size != len(batch):
                found = self.net.output_shapes[0]
                raise InputError(
                    f"{self.net.path}: expected the output [N] or [N, 1], found {found}"
                )
            if not (output < np.inf).all():  # minus infinity may rule out some orders
                raise not_finite(self.net.path)
            scores += np.nan_to_num(output.ravel().astype(np.float32)).tolist()
        return scores


def _describe(file: ModelFile, options: Options) -> Facts:
    return {"game": "kore", "kind": "onnx", **NetScorer(file.path).net.shapes()}


KIND = PLANNER._replace(
    bots={"default": lambda file, config: planner_bot(file, config, NetScorer(file.path))},
    describe=_describe,
)

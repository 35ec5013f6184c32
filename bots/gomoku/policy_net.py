"""An ONNX policy-value net for the tree search. docs/gomoku-models.md gives its tensors."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import WrongGameError, reading
from entrant.bots.gomoku.conventions import CONVENTIONS, name_planes, planes_asked, require_size
from entrant.bots.gomoku.probe import PROBE_SIZE
from entrant.bots.onnx_net import OnnxNet, trying
from entrant.engines.gomoku.board import SIZES, Board
from entrant.engines.gomoku.notation import Point

MAX_PLANES = 4  # with more, a side of 5 could not be told from the planes
LEAST_PROBABILITY = 1e-9


class PolicyNet:
    def __init__(self, path: str, options: Mapping[str, str], net: OnnxNet | None = None) -> None:
        """``net`` is that file, if it is open already."""
        self.net = net or OnnxNet(path, game="gomoku")
        self._misfit = (
            f"{path}: for Gomoku, expected one input [batch, planes, height, width] or "
            "[batch, 3*size*size], an output with a number per cell and at most one value, "
            f"found inputs {self.net.input_shapes} and outputs {self.net.output_shapes}"
        )
        self._flat = self._planes_last = False
        count, self.size = self._read_input()
        self.conventions = self.net.conventions(options, CONVENTIONS)
        with reading(path):
            own = self.net.metadata.get("planes", "")
            named = options.get("planes") if planes_asked(options, own) else own
            self.planes = name_planes(named, self.conventions["view"], count)
        self._proven_size: Point | None = None
        self.check_size(self.size or PROBE_SIZE)  # also warms the session before the first move

    def _read_input(self) -> tuple[int, Point | None]:
        """The number of planes, and the board's size if the net fixes it."""
        if len(self.net.input_shapes) != 1 or not 1 <= len(self.net.output_shapes) <= 2:
            raise WrongGameError(self._misfit)
        shape = [axis if isinstance(axis, int) else 0 for axis in self.net.input_shapes[0]]
        if len(shape) in (1, 2):
            self._flat = True
            side = math.isqrt(shape[-1] // 3)
            if side in SIZES and shape[-1] == 3 * side * side:
                return 3, (side, side)
        elif len(shape) == 4:
            self._planes_last = 0 < shape[3] <= MAX_PLANES
            count, height, width = (shape[3], *shape[1:3]) if self._planes_last else shape[1:]
            if count and not (height or width):
                return count, None
            if count and height in SIZES and width in SIZES:
                return count, (width, height)
        raise WrongGameError(self._misfit)

    def check_size(self, size: Point) -> None:
        require_size(self.net.path, self.size, size)
        if size != self._proven_size:
            with trying(self._misfit):
                self(self.planes.encode(Board(size=size)), size, 0)
            self._proven_size = size

    def arrange(self, planes: NDArray[Any]) -> NDArray[Any]:
        """From ``[height, width, planes]`` to the net's input."""
        if not self._planes_last:
            planes = planes.transpose(2, 0, 1)
        if self._flat:
            return planes.reshape([1] * (len(self.net.input_shapes[0]) - 1) + [-1])
        return np.ascontiguousarray(planes[None])

    def __call__(
        self, planes: bytes, size: Point, mover: int
    ) -> tuple[NDArray[np.float32], float | None]:
        inputs = self.arrange(np.frombuffer(planes, np.int8).reshape(size[1], size[0], -1))
        cells = size[0] * size[1]
        *values, policy = sorted(self.net.run(inputs), key=np.size)
        if policy.size - cells not in (0, 1) or any(value.size != 1 for value in values):
            raise ValueError(f"its outputs do not fit a board of {cells} cells")
        logits = policy.astype(np.float32).ravel()[:cells]  # one more is for a pass
        value = float(values[0].item()) if values else None
        if not (np.isfinite(logits.max()) and math.isfinite(value or 0)):
            raise ValueError("the net gave a number that is not finite")
        if self.conventions["output"] == "probabilities" and logits.min() >= 0:
            logits = np.log(np.maximum(logits, np.float32(LEAST_PROBABILITY)))
        if value and mover and self.conventions["value"] == "black":
            value = -value
        return np.maximum(logits, np.float32(-1e30)), value

"""An ONNX net as the guide of the tree search. docs/gomoku-models.md gives its tensors."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError, WrongGameError, quote
from entrant.bots.gomoku.tensors import VIEWS, require_size
from entrant.bots.onnx_net import OnnxNet, one_line
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import Point

CONVENTIONS = {
    "view": VIEWS,
    "output": ("probabilities", "logits"),
    "value": ("mover", "black"),
}
OPTIONS = (*CONVENTIONS, "planes")
PLANES = ("black", "white", "mover", "waiter", "signed", "empty", "ones", "black_to_move", "last")
MAX_PLANES = 4  # with more, a side of 5 could not be told from the planes
PROBE_SIZE = (15, 15)
LEAST_PROBABILITY = 1e-9


class PolicyNet:
    def __init__(self, path: str, options: Mapping[str, str]) -> None:
        self.net = OnnxNet(path)
        self._misfit = (
            f"{path}: for Gomoku, expected one input [batch, planes, height, width] or "
            "[batch, 3*size*size], an output with a number per cell and at most one value, "
            f"found inputs {self.net.input_shapes} and outputs {self.net.output_shapes}"
        )
        self._flat = self._planes_last = False
        count, self.size = self._read_input()
        self.conventions = self.net.conventions(options, CONVENTIONS)
        self.planes = self._name_planes(
            options.get("planes", self.net.metadata.get("planes")), count
        )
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

    def _name_planes(self, given: str | None, count: int) -> list[str]:
        usual = ["black", "white"] if self.conventions["view"] == "black" else ["mover", "waiter"]
        names = given.lower().replace(",", " ").split() if given else [*usual, "empty"][:count]
        if not given and count not in (2, 3):
            raise InputError(
                f"{self.net.path}: shapes cannot tell what its {count} planes hold; "
                f"name them from {', '.join(PLANES)} with --model-option planes=A,B"
            )
        if len(names) != count or not set(names) <= set(PLANES):
            raise InputError(
                f"{self.net.path}: expected the option planes to name {count} of "
                f"{', '.join(PLANES)}, found {quote(','.join(names))}"
            )
        return names

    def check_size(self, size: Point) -> None:
        require_size(self.net.path, self.size or size, size)
        if size != self._proven_size:
            try:
                self(bytes(size[0] * size[1]), size, 0, -1)
            except Exception as error:
                raise InputError(f"{self._misfit}: {one_line(error)}") from None
            self._proven_size = size

    def __call__(
        self, cells: bytes, size: Point, mover: int, last: int
    ) -> tuple[NDArray[np.float32], float | None]:
        planes = self._encode(np.frombuffer(cells, np.uint8), mover, last)
        if self._flat:
            inputs = planes.reshape([1] * (len(self.net.input_shapes[0]) - 1) + [-1])
        else:
            inputs = planes.reshape(1, -1, size[1], size[0])
            inputs = inputs.transpose(0, 2, 3, 1) if self._planes_last else inputs
        *values, policy = sorted(self.net.run(np.ascontiguousarray(inputs)), key=np.size)
        if policy.size - len(cells) not in (0, 1) or any(value.size != 1 for value in values):
            raise ValueError(f"its outputs do not fit a board of {len(cells)} cells")
        logits = policy.astype(np.float32).ravel()[: len(cells)]  # one more is for a pass
        value = float(values[0].item()) if values else None
        if not (np.isfinite(logits.max()) and math.isfinite(value or 0)):
            raise ValueError("the net gave a number that is not finite")
        if self.conventions["output"] == "probabilities" and logits.min() >= 0:
            logits = np.log(np.maximum(logits, np.float32(LEAST_PROBABILITY)))
        if value and mover and self.conventions["value"] == "black":
            value = -value
        return np.maximum(logits, np.float32(-1e30)), value

    def _encode(self, cells: NDArray[np.uint8], mover: int, last: int) -> NDArray[np.float32]:
        contents = {"empty": 0, "black": 1, "white": 2, "mover": 1 + mover, "waiter": 2 - mover}
        planes = np.zeros((len(self.planes), len(cells)), np.float32)
        for plane, name in zip(planes, self.planes, strict=True):
            if name in contents:
                plane[:] = cells == contents[name]
            elif name == "signed":
                plane[cells == contents["mover"]], plane[cells == contents["waiter"]] = 1, -1
            elif name == "last":
                plane[last] = last >= 0
            else:
                plane[:] = name == "ones" or mover == 0
        return planes

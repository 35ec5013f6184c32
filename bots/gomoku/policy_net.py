"""An ONNX policy-value net for the tree search.

docs/reference/gomoku-models.md gives its tensors.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError, WrongGameError, reading
from entrant.bots.gomoku.conventions import (
    CONVENTIONS,
    MIRRORS,
    ONNX_CONVENTIONS,
    name_planes,
    planes_asked,
    require_size,
)
from entrant.bots.gomoku.probe import PROBE_SIZE
from entrant.bots.onnx_net import OnnxNet, trying
from entrant.bots.value_heads import VALUE_NAMES, VALUE_SIZES, expected_value, pick_output
from entrant.engines.gomoku.board import SIZES, Board
from entrant.engines.gomoku.notation import Point

MAX_PLANES = 4  # on the last axis, so few cannot be a side of the board
LEAST_PROBABILITY = 1e-9
POLICY_NAMES = ("policy", "prob", "logit", "prior", "move", "act", "pi")  # parts of its name


def mirrored(grid: NDArray[Any], mirror: str) -> NDArray[Any]:
    """Turn an array over, whose first axes are rows and columns, as the option ``mirror`` says."""
    symmetry = MIRRORS.index(mirror)
    grid = grid[:: -1 if symmetry & 2 else 1, :: -1 if symmetry & 1 else 1]
    return grid.swapaxes(0, 1) if symmetry & 4 else grid


class Layout:
    """How a net takes the board: its number of planes, their axis, and the size that it fixes."""

    def __init__(self, net: OnnxNet, asked: str | None) -> None:
        """Work out how the net's input holds the board.

        ``asked`` is the option ``layout``. Raises WrongGameError if no board fits the input.
        """
        self.misfit = (
            f"{net.path}: for Gomoku, expected one input [batch, planes, height, width] or "
            "[batch, 3*size*size], an output with a number per cell and at most one value, "
            f"found inputs {net.input_shapes} and outputs {net.output_shapes}"
        )
        if len(net.input_shapes) != 1:
            raise WrongGameError(self.misfit)
        shape = [axis if isinstance(axis, int) else 0 for axis in net.input_shapes[0]]
        self._axes = len(shape)
        readings = _readings(shape)
        if len(readings) > 1 and not asked:  # the policy has a number for each cell
            with trying(self.misfit):
                sizes = {each.size for each in net.run(np.zeros([1, *shape[1:]], np.float32))}
            fitting: dict[str, tuple[int, Point | None]] = {
                name: (count, size)
                for name, (count, size) in readings.items()
                if size and sizes & {math.prod(size), math.prod(size) + 1}
            }
            readings = fitting or readings
        if not readings:
            raise WrongGameError(self.misfit)
        if asked and asked not in readings:
            raise InputError(f"{net.path}: its input {net.input_shapes[0]} cannot have {asked}")
        self.choices = tuple(readings)
        self.name = asked or self.choices[0]
        self.planes, self.size = readings[self.name]

    def arrange(self, planes: NDArray[Any]) -> NDArray[Any]:
        """Rearrange an array ``[height, width, planes]`` as the net's input."""
        if self.name == "planes_first":
            planes = planes.transpose(2, 0, 1)
        if self._axes < 4:
            return planes.reshape([1] * (self._axes - 1) + [-1])
        return np.ascontiguousarray(planes[None])


def _readings(shape: list[int]) -> dict[str, tuple[int, Point | None]]:
    """Give the number of planes and the board's size under each layout that the shape allows."""
    found: dict[str, tuple[int, Point | None]] = {}
    if len(shape) in (1, 2):
        side = math.isqrt(shape[-1] // 3)
        if side in SIZES and shape[-1] == 3 * side * side:
            found = dict.fromkeys(ONNX_CONVENTIONS["layout"], (3, (side, side)))
    elif len(shape) == 4:
        orders = shape[1:], (shape[3], *shape[1:3])
        for name, (count, height, width) in zip(ONNX_CONVENTIONS["layout"], orders, strict=True):
            if count and not (height or width):
                found[name] = count, None
            elif count and height in SIZES and width in SIZES:
                found[name] = count, (width, height)
    return found


class PolicyNet:
    def __init__(self, path: str, options: Mapping[str, str], net: OnnxNet | None = None) -> None:
        """Open an ONNX policy net. ``net`` is that file, if it is open already."""
        self.net = net or OnnxNet(path, game="gomoku")
        self._asked = {**self.net.metadata, **options}
        self.conventions = self.net.conventions(options, CONVENTIONS)
        self.reading = self.net.conventions(options, ONNX_CONVENTIONS)
        self.layout = Layout(self.net, self.reading["layout"] if "layout" in self._asked else None)
        self.size, self.reading["layout"] = self.layout.size, self.layout.name
        with reading(path):
            own = self.net.metadata.get("planes", "")
            named = options.get("planes") if planes_asked(options, own) else own
            self.planes = name_planes(named, self.conventions["view"], self.layout.planes)
            if MIRRORS.index(self.reading["mirror"]) & 4 and len(set(self.size or ())) > 1:
                raise InputError("only a square board can be transposed")
            self.net.require_holding(-1 if "signed" in self.planes.names else 0)
            self._choose_outputs(self.size or PROBE_SIZE)
        self._proven_size: Point | None = None
        self.check_size(self.size or PROBE_SIZE)  # also warms the session before the first move

    def _choose_outputs(self, size: Point) -> None:
        with trying(self.layout.misfit):
            sizes = [each.size for each in self.outputs(self.planes.encode(Board(size=size)), size)]
        cells, names = size[0] * size[1], self.net.output_names
        self.policies = [at for at, count in enumerate(sizes) if count - cells in (0, 1)]
        self.values = [at for at, count in enumerate(sizes) if count in VALUE_SIZES]
        policy, self.value_output = (
            pick_output(names, fitting, key, self._asked.get(key), hints)
            for fitting, key, hints in [
                (self.policies, "policy_output", POLICY_NAMES),
                (self.values, "value_output", VALUE_NAMES),
            ]
        )
        if policy is None:
            raise InputError(f"{self.layout.misfit}: no output fits a board of {cells} cells")
        self.policy_output = policy

    def check_size(self, size: Point) -> None:
        require_size(self.net.path, self.size, size)
        if size != self._proven_size:
            with trying(self.layout.misfit):
                self(self.planes.encode(Board(size=size)), size, 0)
            self._proven_size = size

    def arrange(self, planes: NDArray[Any]) -> NDArray[Any]:
        """Mirror and rearrange an array ``[height, width, planes]`` as the net's input."""
        return self.layout.arrange(mirrored(planes, self.reading["mirror"]))

    def outputs(self, planes: bytes, size: Point) -> list[NDArray[Any]]:
        """Run the net on planes from ``Planes.encode``, and return all that it gives."""
        grid = np.frombuffer(planes, np.int8).reshape(size[1], size[0], -1)
        return self.net.run(self.arrange(grid))

    def __call__(
        self, planes: bytes, size: Point, mover: int
    ) -> tuple[NDArray[np.float32], float | None]:
        outputs, cells = self.outputs(planes, size), size[0] * size[1]
        policy = outputs[self.policy_output]
        head = None if self.value_output is None else outputs[self.value_output]
        if policy.size - cells not in (0, 1) or (head is not None and head.size not in VALUE_SIZES):
            raise ValueError(f"its outputs do not fit a board of {cells} cells")
        logits = policy.astype(np.float32).ravel()[:cells]  # one more is for a pass
        if not (np.isfinite(logits.max()) and (head is None or np.isfinite(head).all())):
            raise ValueError("the net gave a number that is not finite")
        if self.conventions["output"] == "probabilities" and logits.min() >= 0:
            logits = np.log(np.maximum(logits, np.float32(LEAST_PROBABILITY)))
        value = None if head is None else value_of(head, self.conventions | self.reading, mover)
        return np.maximum(logits, np.float32(-1e30)), value


def value_of(head: NDArray[Any], conventions: Mapping[str, str], mover: int) -> float:
    """Read a value head for the mover, from -1 to 1."""
    if head.size > 1:
        value = expected_value(head, conventions["outcomes"])
    else:
        value = float(head.item())
        value = 2 * value - 1 if conventions["range"] == "0..1" else value
    whose = conventions["value"]
    return -value if value and (whose == "waiter" or (mover and whose == "black")) else value

"""Turns the tensors of Gomoku's JSON models into compiled evaluators and guides."""

import math
from array import array
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from entrant.base.errors import InputError, quote
from entrant.bots.model import Model, section, unpack_tensor
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import Point
from entrant.engines.gomoku.patterns import RANK_SHAPES, VALUE_SHAPES, PatternEvaluator

if TYPE_CHECKING:
    from entrant.engines.gomoku.guides import Guide

MAX_LAYERS = 8
VIEWS = ("black", "mover")


def pattern_evaluators(model: Model) -> Callable[[], PatternEvaluator]:
    """A maker of evaluators, since each thread needs its own."""
    tensors = section(model, "tensors", [*VALUE_SHAPES, *RANK_SHAPES])

    def joined(shapes: Mapping[str, tuple[int, ...]]) -> "array[int]":
        flat = array("h")
        for name, shape in shapes.items():
            flat += unpack_tensor(tensors, name, "int16", shape)
        return flat

    return partial(PatternEvaluator, joined(VALUE_SHAPES), joined(RANK_SHAPES))


def dense_guide(model: Model) -> "tuple[Guide, Point]":
    """The net, and the size of the board that it fits."""
    from entrant.engines.gomoku.guides import DenseGuide

    widths, view = model.get("layers"), str(model.get("view", VIEWS[0])).lower()
    if not (
        isinstance(widths, list)
        and 0 < len(widths) <= MAX_LAYERS
        and all(type(width) is int and width > 0 for width in widths)
    ):
        raise InputError(f'"layers" must list the widths of 1 to {MAX_LAYERS} layers')
    side = math.isqrt(widths[-1])
    if side not in SIZES or side * side != widths[-1]:
        raise InputError(f"expected a last layer as wide as a square board, found {widths[-1]}")
    if view not in VIEWS:
        raise InputError(f"view is {' or '.join(VIEWS)}, not {quote(view)}")
    names = [(f"weights_{n}", f"biases_{n}") for n in range(1, len(widths) + 1)]
    tensors = section(model, "tensors", [name for pair in names for name in pair])
    layers = [
        (
            unpack_tensor(tensors, weights, "float32", (inputs, outputs)),
            unpack_tensor(tensors, biases, "float32", (outputs,)),
        )
        for (weights, biases), inputs, outputs in zip(
            names, [3 * widths[-1], *widths], widths, strict=False
        )
    ]
    if not all(math.isfinite(sum(tensor)) for layer in layers for tensor in layer):
        raise InputError("a tensor holds a number that is not finite")
    return DenseGuide(layers, view == "mover"), (side, side)


def require_size(path: str, fitting: Point, size: Point) -> None:
    if size != fitting:
        raise InputError("{}: the net fits {}x{} boards, not {}x{}".format(path, *fitting, *size))

"""Turns the tensors of a model of the kind ``patterns`` into compiled evaluators."""

from array import array
from collections.abc import Callable, Mapping
from functools import partial

from entrant.bots.model import Model, section, unpack_tensor
from entrant.engines.gomoku.patterns import RANK_SHAPES, VALUE_SHAPES, PatternEvaluator


def pattern_evaluators(model: Model) -> Callable[[], PatternEvaluator]:
    """A maker of evaluators, since each thread needs its own."""
    tensors = section(model, "tensors", [*VALUE_SHAPES, *RANK_SHAPES])

    def joined(shapes: Mapping[str, tuple[int, ...]]) -> "array[int]":
        flat = array("h")
        for name, shape in shapes.items():
            flat += unpack_tensor(tensors, name, "int16", shape)
        return flat

    return partial(PatternEvaluator, joined(VALUE_SHAPES), joined(RANK_SHAPES))

"""Turns the tensors of the models that alpha-beta searches with into compiled evaluators."""

from array import array
from collections.abc import Callable, Mapping
from functools import partial

from entrant.bots import nnue
from entrant.bots.model import Model, section, unpack_tensor
from entrant.engines.core.nnue import HIDDEN_UNITS, SCALES
from entrant.engines.gomoku.evaluator import Evaluator
from entrant.engines.gomoku.inputs import REPLY_SHAPE, ROW_COUNT, SEAT_COUNT
from entrant.engines.gomoku.nnue import CellNetwork, NetEvaluator

SEARCHED_KINDS = (nnue.KIND, "patterns")

Evaluators = Callable[[], Evaluator]  # a maker of them, since each thread needs its own


def evaluators(model: Model) -> Evaluators:
    return net_evaluators(model) if model["kind"] == nnue.KIND else pattern_evaluators(model)


def net_layout(width: int) -> nnue.Layout:
    """List the NNUE's tensors, in the order in which Network and then CellNetwork take them."""
    return {
        **nnue.layout(SEAT_COUNT, width),
        "cell_rows": ("int16", (ROW_COUNT, width // 2)),
        "skip_weights": ("int16", (width,)),
        "policy_weights": ("int16", (HIDDEN_UNITS, width)),
        "policy_biases": ("int16", (width,)),
        "reply_ranks": ("int16", REPLY_SHAPE),
    }


def net_evaluators(model: Model, kernels: str | None = None) -> Evaluators:
    tensors = nnue.unpacked(model, net_layout)
    head = nnue.network_from(tensors, kernels)
    return partial(NetEvaluator, CellNetwork(head, *tensors[len(SCALES) :]))


def pattern_evaluators(model: Model) -> Evaluators:
    from entrant.engines.gomoku.patterns import RANK_SHAPES, VALUE_SHAPES, PatternEvaluator

    tensors = section(model, "tensors", [*VALUE_SHAPES, *RANK_SHAPES])

    def joined(shapes: Mapping[str, tuple[int, ...]]) -> "array[int]":
        flat = array("h")
        for name, shape in shapes.items():
            flat += unpack_tensor(tensors, name, "int16", shape)
        return flat

    return partial(PatternEvaluator, joined(VALUE_SHAPES), joined(RANK_SHAPES))

"""Turns the tensors of the models that alpha-beta searches with into compiled evaluators."""

from array import array
from collections.abc import Callable, Mapping
from functools import partial
from math import prod

from entrant.bots import nnue
from entrant.bots.model import Model, section, unpack_tensor
from entrant.engines.core.nnue import HIDDEN_UNITS, SCALES
from entrant.engines.gomoku.evaluator import Evaluator
from entrant.engines.gomoku.inputs import REPLY_SHAPE, ROW_COUNT, SEAT_COUNT
from entrant.engines.gomoku.links import LINK_SHAPE
from entrant.engines.gomoku.nnue import (
    LINK_SCALES,
    LINK_UNITS,
    CellNetwork,
    LinkNetwork,
    NetEvaluator,
)

LINKED_KIND = "linked-nnue"
SEARCHED_KINDS = (nnue.KIND, LINKED_KIND, "patterns")

Evaluators = Callable[[], Evaluator]  # a maker of them, since each thread needs its own


def evaluators(model: Model) -> Evaluators:
    return pattern_evaluators(model) if model["kind"] == "patterns" else net_evaluators(model)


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


def linked_layout(width: int) -> nnue.Layout:
    """List the tensors of an NNUE with links. The last are those of its LinkNetwork."""
    return {
        **net_layout(width),
        "link_rows": ("int8", (prod(LINK_SHAPE), LINK_UNITS)),
        "link_mix": ("int16", (LINK_UNITS // 2, width)),
        "link_policy_weights": ("int16", (HIDDEN_UNITS, LINK_UNITS)),
        "link_policy_biases": ("int16", (LINK_UNITS,)),
        "swing_weights": ("int16", (2, HIDDEN_UNITS)),
        "swing_biases": ("int16", (2,)),
    }


def net_evaluators(model: Model, kernels: str | None = None) -> Evaluators:
    linked = model["kind"] == LINKED_KIND
    tensors = nnue.unpacked(model, linked_layout if linked else net_layout)
    head = nnue.network_from(tensors, kernels)
    links = LinkNetwork(*tensors[-len(LINK_SCALES) :]) if linked else None
    rows, skips, weights, biases, replies, *_ = tensors[len(SCALES) :]
    return partial(NetEvaluator, CellNetwork(head, rows, skips, weights, biases, replies, links))


def pattern_evaluators(model: Model) -> Evaluators:
    from entrant.engines.gomoku.patterns import RANK_SHAPES, VALUE_SHAPES, PatternEvaluator

    tensors = section(model, "tensors", [*VALUE_SHAPES, *RANK_SHAPES])

    def joined(shapes: Mapping[str, tuple[int, ...]]) -> "array[int]":
        flat = array("h")
        for name, shape in shapes.items():
            flat += unpack_tensor(tensors, name, "int16", shape)
        return flat

    return partial(PatternEvaluator, joined(VALUE_SHAPES), joined(RANK_SHAPES))

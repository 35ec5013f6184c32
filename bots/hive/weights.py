"""Turns Hive's JSON models into evaluators. docs/reference/hive-models.md describes each kind."""

import json
from array import array
from contextlib import suppress

from entrant.base.errors import InputError, quote
from entrant.base.unread import warn
from entrant.bots.hive import guided
from entrant.bots.model import Model, section, unpack_tensor, warn_of_unknown_keys
from entrant.bots.nnue import network_of
from entrant.engines.hive.board import GAME_TYPES
from entrant.engines.hive.evaluator import Evaluator
from entrant.engines.hive.inputs import INPUT_COUNT
from entrant.engines.hive.metrics import (
    BOARD_METRICS,
    BUG_NAMES,
    ORIGINAL_METRICS,
    PIECE_METRICS,
    MetricEvaluator,
)
from entrant.engines.hive.network import NetEvaluator
from entrant.engines.hive.tables import TABLE_SHAPES, TableEvaluator

PROFILE_KINDS = ("original", "extended")
SCORED_KINDS = (guided.KIND, "nnue", "tables")  # whose scores are in the same units
KINDS = (*SCORED_KINDS, *PROFILE_KINDS)
ANY_GAME_TYPE = "default"
EXPANSIONS = {"mosquito": "M", "ladybug": "L", "pillbug": "P"}
_KEYS = {
    **dict.fromkeys((guided.KIND, "nnue"), ("width", "tensors")),
    "tables": ("tensors",),
    **dict.fromkeys(PROFILE_KINDS, ("weights", "profile")),
}


def warn_of_unread(path: str, model: Model) -> None:
    """Warn of what the model's kind has no use for."""
    warn_of_unknown_keys(path, model, ("search", "win_rates", "book", *_KEYS[model["kind"]]))
    with suppress(AttributeError):  # misshapen weights are refused when they are used
        if model["kind"] == "original" and has_extended_weights(model.get("weights", {})):
            warn(f'{path}: the kind "original" passes over its weights for extended metrics')


def has_extended_weights(blocks: dict[str, Model]) -> bool:
    return any(
        any(block.get("board", {}).values())
        or any(
            weight and metric not in ORIGINAL_METRICS
            for phase in ("start", "end")
            for metrics in block.get(phase, {}).values()
            for metric, weight in metrics.items()
        )
        for block in blocks.values()
    )


def evaluators(model: Model, kind: str) -> dict[str, Evaluator]:
    """Make an evaluator for each game type. A profile may be read as either ``kind`` of profile."""
    if kind == guided.KIND:
        return dict.fromkeys(GAME_TYPES, guided.guided_evaluator(model))
    if kind == "nnue":
        return dict.fromkeys(GAME_TYPES, NetEvaluator(network_of(model, INPUT_COUNT)))
    if kind == "tables":
        return dict.fromkeys(GAME_TYPES, TableEvaluator(table_weights(model)))
    blocks = section(model, "weights", (ANY_GAME_TYPE, *GAME_TYPES))
    if not blocks:
        raise InputError('the model has no "weights"')
    built = {
        name: _metric_evaluator(section(blocks, name, ("start", "end", "board")), kind)
        for name in blocks
    }
    return {name: built[block_name(model, name)] for name in GAME_TYPES}


def block_name(model: Model, game_type: str) -> str:
    """Name the block of a profile's weights that plays this game type."""
    blocks = model["weights"]
    return next(name for name in (game_type, ANY_GAME_TYPE, "Base", *blocks) if name in blocks)


def phase_of(block: Model, phase: str) -> Model:
    """Return the weights of ``start`` or ``end``, by bug. A lone phase serves as both."""
    lone = "start" if "start" in block else "end"
    return section(block, phase if phase in block else lone, BUG_NAMES)


def table_weights(model: Model) -> "array[int]":
    """Join all tables' halves for the mover, and then all their halves for the opponent."""
    tensors = section(model, "tensors", TABLE_SHAPES)
    mover, opponent = array("h"), array("h")
    for name, shape in TABLE_SHAPES.items():
        values = unpack_tensor(tensors, name, "int16", (2, *shape))
        mover += values[: len(values) // 2]
        opponent += values[len(values) // 2 :]
    return mover + opponent


def _metric_evaluator(block: Model, kind: str) -> Evaluator:
    def by_bug(phase: str) -> list[list[float]]:
        bugs = phase_of(block, phase)
        return [_numbers(bugs, bug, PIECE_METRICS) for bug in BUG_NAMES]

    start, end = by_bug("start"), by_bug("end")
    board = _numbers(block, "board", BOARD_METRICS)
    return MetricEvaluator(start, end, board if kind == "extended" else None)


def _numbers(parent: Model, key: str, names: tuple[str, ...]) -> list[float]:
    found = section(parent, key, names)
    for name, value in found.items():
        if type(value) not in (int, float) or not -1e300 < value < 1e300:
            shown = quote(json.dumps(value))
            raise InputError(f"{key}.{name} must be a finite number, not {shown}")
    return [float(found.get(name, 0)) for name in names]

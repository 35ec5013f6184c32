"""Plays a policy from Halite's environment."""

from collections.abc import Mapping
from typing import Any

from entrant.base.options import board_size, checked_value
from entrant.bots.trained import TrainedBot, TrainedNet, count_among, trained_kind
from entrant.engines.halite.constants import MAX_SIDE
from entrant.engines.halite.environment import HaliteEnvironment
from entrant.engines.halite.state import State

parse_size = board_size(range(2, MAX_SIDE + 1))


def environment_for(state: State, options: Mapping[str, Any]) -> HaliteEnvironment:
    return HaliteEnvironment(state, count_among(options, "ships"), options["avoid_collisions"])


def _example(options: Mapping[str, Any]) -> State:
    width, height = checked_value("size", parse_size, "{}x{}".format(*options["size"]))
    return State([[0] * width] * height, [(0, 0), (1, 0)])


def _view(state: State) -> tuple[int, object]:
    return state.me, (state.size, len(state.players()))


def _bot(net: TrainedNet) -> TrainedBot:
    return TrainedBot(net, environment_for, _view, _example)


KIND = trained_kind("halite", "policy", _bot)

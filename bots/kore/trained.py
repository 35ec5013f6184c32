"""Plays a policy from Kore's environment."""

from collections.abc import Mapping
from typing import Any

from entrant.bots.trained import TrainedBot, TrainedNet, count_among, trained_kind
from entrant.engines.kore.configuration import MAX_SIZE
from entrant.engines.kore.environment import KoreEnvironment
from entrant.engines.kore.state import State


def environment_for(state: State, options: Mapping[str, Any]) -> KoreEnvironment:
    return KoreEnvironment(state, count_among(options, "shipyards"))


def _example(options: Mapping[str, Any]) -> State:
    size = count_among(options, "size", MAX_SIZE)
    return State({"kore": [0] * size**2, "players": [[0, {}, {}]] * 2}, {"size": size})


def _view(state: State) -> tuple[int, object]:
    return state.me, (state.size, len(state.banks()))


def _bot(net: TrainedNet) -> TrainedBot:
    return TrainedBot(net, environment_for, _view, _example)


KIND = trained_kind("kore", "default", _bot)

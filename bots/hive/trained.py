"""Plays a policy from Hive's environment."""

from collections.abc import Mapping
from typing import Any

from entrant.base.limits import MAX_GAME_PLIES
from entrant.bots.trained import TrainedBot, TrainedNet, count_among, trained_kind
from entrant.engines.hive.board import Board
from entrant.engines.hive.environment import HiveEnvironment


def _environment_for(board: Board, options: Mapping[str, Any]) -> HiveEnvironment:
    return HiveEnvironment(Board(), count_among(options, "max_moves", MAX_GAME_PLIES))


def _bot(net: TrainedNet) -> TrainedBot:
    return TrainedBot(net, _environment_for, lambda board: (board.to_move, None), lambda _: Board())


KIND = trained_kind("hive", "default", _bot)

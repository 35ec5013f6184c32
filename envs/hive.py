"""Hive's environments."""

from collections.abc import Sequence
from typing import Any

from entrant.arena.views.hive_board import draw_board
from entrant.base.limits import MAX_GAME_PLIES
from entrant.base.options import Option, whole_number
from entrant.engines.hive.board import Board, game_type_named
from entrant.engines.hive.environment import HiveEnvironment
from entrant.envs.games import OPENING, GameEnvironments, Options, Peer
from entrant.envs.open_spiel import open_spiel_peers


class Hive(GameEnvironments):
    game = "hive"
    options = (
        Option("variant", game_type_named, "Base", "the game type, such as Base+MLP"),
        Option("max_moves", whole_number(1, MAX_GAME_PLIES), 300, "of both sides, for a draw"),
        OPENING,
    )
    bounds = (-1, 8)
    bench_options = {"variant": "Base+MLP"}  # noqa: RUF012
    bench_start = 30

    def make(self, options: Options, count: int) -> list[HiveEnvironment]:
        start, limits = Board(options["variant"]), (options["max_moves"], OPENING.of(options))
        return [HiveEnvironment(start, *limits) for _ in range(count)]

    def text(self, environment: Any) -> str:
        return draw_board(environment.state(0))

    def peers(self, options: Options) -> Sequence[Peer]:
        return open_spiel_peers("hive")


ENVIRONMENT = Hive()

"""Gomoku's environments."""

from collections.abc import Sequence
from typing import Any

from entrant.arena.views.gomoku_board import draw_board
from entrant.base.options import Option, board_size, one_of
from entrant.engines.gomoku.board import RULES, SIZES, Board
from entrant.engines.gomoku.environment import GomokuEnvironment
from entrant.engines.gomoku.planes import Planes
from entrant.envs.games import OPENING, GameEnvironments, Options, Peer
from entrant.envs.open_spiel import open_spiel_peers


def _plane_names(text: str) -> tuple[str, ...]:
    return Planes(text.lower().replace(",", " ").split()).names


class Gomoku(GameEnvironments):
    game = "gomoku"
    options = (
        Option("size", board_size(SIZES), (15, 15), "the side, or the width and the height"),
        Option("rule", one_of(RULES), "freestyle", "what wins, and what is forbidden"),
        Option("planes", _plane_names, ("mover", "waiter", "black_to_move"), "what is observed"),
        OPENING,
    )
    bounds = (-1, 4)
    other_sizes = ((15, 12), (20, 20))
    ways_to_choose = ("likeliest",)
    bench_games = 1024
    bench_start = 30

    def make(self, options: Options, count: int) -> list[GomokuEnvironment]:
        start, planes = Board(size=options["size"], rule=options["rule"]), Planes(options["planes"])
        return [GomokuEnvironment(start, planes, OPENING.of(options)) for _ in range(count)]

    def text(self, environment: Any) -> str:
        return draw_board(environment.state(0))

    def metadata(self, options: Options) -> dict[str, str]:
        return {"planes": ",".join(options["planes"]), "view": "mover", "output": "logits"}

    def peers(self, options: Options) -> Sequence[Peer]:
        return open_spiel_peers("gomoku")


ENVIRONMENT = Gomoku()

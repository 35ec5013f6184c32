"""A game that gives only its rules, over msgpack-RPC."""

from typing import Any

from entrant.base.registry import Game
from entrant.engines.plain.board import Board
from entrant.protocol.rpc.fields import SEED, Field
from entrant.protocol.rpc.table import TableMaker, TurnBasedTable, View

OPTIONS = {"position": Field("", (str,)), "seed": SEED}


class PlainTable(TurnBasedTable[Board]):
    def __init__(self, game: str, position: str) -> None:
        self.game = game
        self.board = self.read_position(position)

    def read_position(self, position: Any) -> Board:
        text = position.get("position") if isinstance(position, dict) else position
        return Board(self.game, OPTIONS["position"].read("a position", text))

    def observe(self) -> View:
        board = self.board
        return {
            **super().observe(),
            "position": str(board),
            "moves": board.history,
            "picture": board.picture(),
            "result": board.result(),
        }


def for_game(game: Game) -> TableMaker:
    return TableMaker(
        OPTIONS,
        lambda options, config: PlainTable(game.name, options["position"]),
        lambda state: ({"position": str(state)}, state.to_move),
        lambda text: PlainTable(game.name, "").question_about(text, 0),
        lambda position, seat: PlainTable(game.name, "").read_position(position),
    )

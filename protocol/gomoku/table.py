"""Gomoku over msgpack-RPC."""

from collections.abc import Mapping
from typing import Any

from entrant.bots.gomoku.sizes import require_fit
from entrant.bots.interface import Bot, BotConfig
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.notation import Point
from entrant.protocol.gomoku.places import split_place
from entrant.protocol.rpc.fields import SEED, Field, read_size
from entrant.protocol.rpc.table import Question, TableMaker, TurnBasedTable, View

OPTIONS = {
    "variant": Field(RULES[0], (str,), RULES),
    "size": Field(15, (int, list)),
    "position": Field("", (str,)),
    "seed": SEED,
}


class GomokuTable(TurnBasedTable[Board]):
    game = "gomoku"

    def __init__(self, position: str, size: Point, rule: str) -> None:
        self._size, self._rule = size, rule
        self.board = self.read_position(position)

    def read_position(self, position: Any) -> Board:
        state = {"variant": self._rule, "size": list(self._size)}
        state |= position if isinstance(position, dict) else {"position": position}
        text, size, rule = (
            OPTIONS[name].read(name, state.get(name)) for name in ("position", "size", "variant")
        )
        return Board(text, size=read_size(size), rule=rule)

    def fallback(self, board: Board) -> str:
        return board.obvious_move()

    def ending(self) -> str:
        return str(self.board.ending)

    def observe(self) -> View:
        moves = self.board.history
        return {
            **super().observe(),
            "position": " ".join(moves),
            "variant": self._rule,
            "size": self._size,
            "moves": moves,
            "ending": self.board.ending,
        }

    def make_bot(self, config: BotConfig) -> Bot[Any, Any]:
        bot = super().make_bot(config)
        require_fit(bot, config, self._size)
        return bot


def open_table(options: Mapping[str, Any], config: BotConfig) -> GomokuTable:
    return GomokuTable(options["position"], read_size(options["size"]), options["variant"])


def position_of(state: Board) -> tuple[View, int]:
    return {"position": str(state), "variant": state.rule, "size": state.size}, state.to_move


def read_reported(text: str) -> Question:
    moves, size, rule = split_place(text)
    return GomokuTable("", size, rule).question_about(moves, 0)


def state_of(position: Any, seat: int) -> Board:
    return GomokuTable(*split_place("")).read_position(position)


TABLE = TableMaker(OPTIONS, open_table, position_of, read_reported, state_of)

"""Hive over msgpack-RPC."""

from collections.abc import Mapping
from typing import Any

from entrant.base.limits import MAX_GAME_PLIES
from entrant.bots.interface import BotConfig
from entrant.engines.hive.board import GAME_TYPES, Board, game_string_fields
from entrant.protocol.hive.endings import ending_of
from entrant.protocol.hive.records.record import opens_with_queen
from entrant.protocol.rpc.fields import SEED, Field
from entrant.protocol.rpc.table import Question, TableMaker, TurnBasedTable, View, require_agreement

OPTIONS = {
    "variant": Field(GAME_TYPES[0], (str,), GAME_TYPES),
    "position": Field(None, (str,)),
    "repetition_draws": Field(True, (bool,)),
    "queen_first": Field(False, (bool,)),
    "seed": SEED,
}
_TEXT = Field("", (str,))


class HiveTable(TurnBasedTable[Board]):
    game = "hive"

    def __init__(self, position: str, repetition_draws: bool, queen_first: bool = False) -> None:
        self._rules = {"repetition_draws": repetition_draws, "queen_first": queen_first}
        self.board = self.read_position(position)

    def read_position(self, position: Any) -> Board:
        state = position if isinstance(position, dict) else {"position": position}
        text = _TEXT.read("a position", state.get("position"))
        rules = {
            name: OPTIONS[name]._replace(default=usual).read(name, state.get(name))
            for name, usual in self._rules.items()
        }
        return Board(text, **rules)

    @property
    def over(self) -> bool:
        return self.board.over or self.board.ply >= MAX_GAME_PLIES

    def ending(self) -> str:
        return ending_of(self.board)

    def observe(self) -> View:
        board = self.board
        return {
            **super().observe(),
            **position_of(board)[0],
            "variant": board.game_type,
            "stacks": [[q, r, pieces] for (q, r), pieces in board.stacks().items()],
            "hands": [board.hand(0), board.hand(1)],
        }


def open_table(options: Mapping[str, Any], config: BotConfig) -> HiveTable:
    position = options["position"] or options["variant"]
    table = HiveTable(position, options["repetition_draws"], options.get("queen_first", False))
    require_agreement(options, OPTIONS, "variant", table.board.game_type)
    return table


def position_of(state: Board) -> tuple[View, int]:
    view: View = {"position": str(state), "repetition_draws": state.repetition_draws}
    return view | ({"queen_first": True} if state.queen_first else {}), state.to_move


def read_reported(text: str) -> Question:
    queen_first = opens_with_queen(game_string_fields(text)[3])
    return HiveTable(GAME_TYPES[0], False, queen_first).question_about(text, 0)


def state_of(position: Any, seat: int) -> Board:
    return HiveTable(GAME_TYPES[0], repetition_draws=True).read_position(position)


TABLE = TableMaker(OPTIONS, open_table, position_of, read_reported, state_of)

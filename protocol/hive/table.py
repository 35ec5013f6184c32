"""Hive over msgpack-RPC."""

from collections.abc import Mapping
from typing import Any

from entrant.base.limits import MAX_GAME_PLIES
from entrant.bots.interface import BotConfig
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.protocol.rpc.fields import SEED, Field
from entrant.protocol.rpc.table import TableMaker, TurnBasedTable, View, require_agreement

OPTIONS = {
    "variant": Field(GAME_TYPES[0], (str,), GAME_TYPES),
    "position": Field(None, (str,)),
    "repetition_draws": Field(True, (bool,)),
    "seed": SEED,
}
_TEXT = Field("", (str,))


class HiveTable(TurnBasedTable[Board]):
    game = "hive"

    def __init__(self, position: str, repetition_draws: bool) -> None:
        self._repetition_draws = repetition_draws
        self.board = self.read_position(position)

    def read_position(self, position: Any) -> Board:
        state = position if isinstance(position, dict) else {"position": position}
        text = _TEXT.read("a position", state.get("position"))
        draws = OPTIONS["repetition_draws"]._replace(default=self._repetition_draws)
        return Board(
            text, repetition_draws=draws.read("repetition_draws", state.get("repetition_draws"))
        )

    @property
    def over(self) -> bool:
        return self.board.over or self.board.ply >= MAX_GAME_PLIES

    def observe(self) -> View:
        board = self.board
        return {
            **super().observe(),
            "position": str(board),
            "variant": board.game_type,
            "repetition_draws": board.repetition_draws,
            "stacks": [[q, r, pieces] for (q, r), pieces in board.stacks().items()],
            "hands": [board.hand(0), board.hand(1)],
        }


def open_table(options: Mapping[str, Any], config: BotConfig) -> HiveTable:
    table = HiveTable(options["position"] or options["variant"], options["repetition_draws"])
    require_agreement(options, OPTIONS, "variant", table.board.game_type)
    return table


def position_of(state: Board) -> tuple[View, int]:
    return {"position": str(state), "repetition_draws": state.repetition_draws}, state.to_move


TABLE = TableMaker(OPTIONS, open_table, position_of)

"""Hive over msgpack-RPC."""

from collections.abc import Mapping
from typing import Any

from entrant.base.errors import InputError
from entrant.base.limits import MAX_GAME_PLIES
from entrant.bots.interface import BotConfig
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.protocol.rpc.fields import SEED, Field
from entrant.protocol.rpc.table import TurnBasedTable, View

OPTIONS = {
    "variant": Field(GAME_TYPES[0], (str,), GAME_TYPES),
    "position": Field(None, (str,)),
    "repetition_draws": Field(True, (bool,)),
    "seed": SEED,
}


class HiveTable(TurnBasedTable[Board]):
    game = "hive"

    def __init__(self, position: str, repetition_draws: bool) -> None:
        self._repetition_draws = repetition_draws
        self.board = self.read_position(position)

    def read_position(self, text: str) -> Board:
        return Board(text, repetition_draws=self._repetition_draws)

    @property
    def over(self) -> bool:
        return self.board.over or self.board.ply >= MAX_GAME_PLIES

    def observe(self) -> View:
        board = self.board
        return {
            **super().observe(),
            "position": str(board),
            "variant": board.game_type,
            "stacks": [[q, r, pieces] for (q, r), pieces in board.stacks().items()],
            "hands": [board.hand(0), board.hand(1)],
        }


def open_table(options: Mapping[str, Any], config: BotConfig) -> HiveTable:
    table = HiveTable(options["position"] or options["variant"], options["repetition_draws"])
    if options["variant"] not in (GAME_TYPES[0], table.board.game_type):
        raise InputError(f"the position is of {table.board.game_type}, not {options['variant']}")
    return table


def position_of(state: Board) -> tuple[str, int]:
    return str(state), state.to_move


def options_of(state: Board) -> dict[str, Any]:
    return {"variant": state.game_type, "repetition_draws": state.repetition_draws}

"""Asks a UHP engine about any position."""

from collections.abc import Mapping

from entrant.engines.hive.board import Board
from entrant.protocol.channel import Channel
from entrant.protocol.games import Driver, DrivingEnd
from entrant.protocol.hive.client import UhpClient
from entrant.protocol.limits import Limits


class UhpDriver(Driver):
    """A position that follows from the last one is reached by moves, which keeps the hash table."""

    def __init__(self, channel: Channel, patience: float) -> None:
        self._client = UhpClient(channel, patience)
        self._known: list[str] = []  # the engine's game type, queen's rule and moves
        self.name = self._client.id

    def configure(self, options: Mapping[str, str]) -> None:
        self._client.set_options(options)

    def best_move(self, board: Board, limits: Limits, allowance: float) -> tuple[str, float]:
        self._client.require(limits)
        board = board.normalised()
        known, self._known = self._known, []
        wanted = [board.game_type, str(board.queen_first), *board.history]
        if known and wanted[: len(known)] == known:
            for move in wanted[len(known) :]:
                self._client.play(move)
        else:
            self._client.set_up(board)
        self._known = wanted
        return self._client.best_move(limits, allowance)

    def last_score(self) -> str | None:
        return self._client.last_score()


DRIVER = DrivingEnd(Board, UhpDriver)

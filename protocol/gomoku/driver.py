"""Asks a Gomocup engine about any position."""

import re
from collections.abc import Callable, Mapping

from entrant.engines.gomoku.board import Board
from entrant.protocol.channel import Channel
from entrant.protocol.games import Driver, DrivingEnd, Thought
from entrant.protocol.gomoku.client import FOREIGN_PAUSE_SECONDS, GomocupClient
from entrant.protocol.gomoku.thoughts import ThoughtReader
from entrant.protocol.limits import Limits


class GomocupDriver(Driver):
    """Asks a Gomocup engine for moves.

    A reply to the engine's last move is sent as TURN. Any other position starts a new game.
    """

    def __init__(self, channel: Channel, patience: float) -> None:
        self._client = GomocupClient(channel, patience, FOREIGN_PAUSE_SECONDS)
        self._options: dict[str, str] = {}
        self._known: object = None  # the terms and the moves of the engine's game
        self._limited: set[str] = set()
        # Not every engine answers ABOUT, so a command that all must answer follows it.
        self._client.ask(["ABOUT", "START 15"], "OK|ERROR.*|UNKNOWN.*", patience)
        said = re.findall(r'\b(?:name|version)\s*=\s*"([^"]*)"', " ".join(self._client.messages))
        self.name = " ".join(said) or "unknown"

    def configure(self, options: Mapping[str, str]) -> None:
        self._options |= options
        self._known = None

    def best_move(self, board: Board, limits: Limits, allowance: float) -> tuple[str, float]:
        known, self._known = self._known, None
        terms = board.size, board.rule, limits
        if known != (terms, board.history[:-1]):
            # An engine keeps a limit until it is told that there is none.
            unlimited = dict.fromkeys(self._lifted(limits), "0")
            self._client.start(board.size, board.rule, limits, unlimited | self._options)
        move, seconds = self._client.best_move(board, allowance)
        self._known = terms, [*board.history, move]
        return move, seconds

    def _lifted(self, limits: Limits) -> set[str]:
        given = {"max_depth": limits.depth, "max_node": limits.nodes}
        earlier, self._limited = self._limited, {key for key in given if given[key]}
        return earlier - self._limited

    def last_score(self) -> str | None:
        return self._client.last_score()

    def analyse(
        self, board: Board, limits: Limits, allowance: float, report: Callable[[Thought], None]
    ) -> Thought:
        if "show_detail" not in self._options:  # engines ignore a key that they do not know
            self.configure({"show_detail": "2"})
        reader = ThoughtReader(report)
        self._client.overhear = reader.read
        try:
            move, _ = self.best_move(board, limits, allowance)
        finally:
            self._client.overhear = lambda line: None
        return reader.conclusion(move)


DRIVER = DrivingEnd(Board, GomocupDriver)

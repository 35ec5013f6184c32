"""Asks a UHP engine about any position."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress

from entrant.base.errors import InputError
from entrant.bots.hive.scores import spell_score
from entrant.engines.hive.board import Board
from entrant.protocol.channel import Channel
from entrant.protocol.games import Driver, DrivingEnd, Thought
from entrant.protocol.hive.client import UhpClient
from entrant.protocol.limits import Limits

_REPORT = re.compile(r"([^;]+);([0-9]{1,4});([^;]{0,40})(?:;(.*))?")  # move;depth;score;line


class UhpDriver(Driver):
    """Asks a UHP engine for moves.

    A position that follows from the last one is reached by moves, which keeps the hash table.
    """

    def __init__(self, channel: Channel, patience: float) -> None:
        self._client = UhpClient(channel, patience)
        self._known: list[str] = []  # the engine's game type, queen's rule and moves
        self._asked_to_report = False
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

    def analyse(
        self, board: Board, limits: Limits, allowance: float, report: Callable[[Thought], None]
    ) -> Thought:
        if not self._asked_to_report:
            self._asked_to_report = True
            with suppress(InputError):  # Mzinga's option, which not every engine has
                self.configure({"ReportIntermediateBestMoves": "True"})
        last = Thought([])

        def overhear(text: str) -> None:
            nonlocal last
            if found := _REPORT.fullmatch(text):
                move, line = found[1], list(filter(None, (found[4] or "").split(";")))
                line = line if line[:1] == [move] else [move, *line]
                report(last := Thought(line, int(found[2]), self._score(found[3])))

        self._client.overhear = overhear
        try:
            move, _ = self.best_move(board, limits, allowance)
        finally:
            self._client.overhear = lambda text: None
        return last if last.line[:1] == [move] else Thought([move], last.depth, self.last_score())

    def _score(self, text: str) -> str | None:
        ours = self.name.startswith("entrant ") and re.fullmatch("-?[0-9]+", text)
        return spell_score(int(text)) if ours else text or None


DRIVER = DrivingEnd(Board, UhpDriver)

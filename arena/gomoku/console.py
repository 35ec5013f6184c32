"""Gomoku at the terminal."""

import os
from collections.abc import Mapping
from typing import Any

from entrant.arena.console import RESIGNATION, ConsoleMaker, Players
from entrant.arena.gomoku.match import RULE, SIZE
from entrant.arena.views.gomoku_board import draw_grid
from entrant.arena.views.styled import Styled
from entrant.base.errors import IllegalMoveError, quote
from entrant.base.options import Option
from entrant.bots.gomoku.scores import spell_score
from entrant.bots.gomoku.sizes import fitting_size
from entrant.bots.interface import BotConfig
from entrant.engines.gomoku.board import FIVE_MADE, Board
from entrant.engines.gomoku.notation import LETTERS, Point, parse_point, spell, spell_game
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.protocol.gomoku.records.writer import WRITTEN, write_records
from entrant.protocol.gomoku.table import GomokuTable
from entrant.protocol.rpc.table import TurnBasedTable

_GOALS = {
    "freestyle": "Five or more in a row wins.",
    "standard": "Exactly five in a row wins.",
    "renju": "Five in a row wins, but Black may not play the points marked !.",
    "caro": "Exactly five in a row wins, unless enemy stones touch both ends.",
    "caro-overlines": "Six in a row wins, and so do five unless enemy stones touch both ends.",
}
_RULES = """\
The sides take turns to put a stone on any empty point, and Black begins. A row may run across, \
down or diagonally. A full board is a draw.
Block a three that is open at both ends, or it becomes a four that you cannot stop.
A point is its column and its row, as on the board's edge, where rows count from the top. \
Brackets mark the last move."""
_RENJU = """\
Black may not make six in a row, two fours at once or two open threes at once, unless the move \
also makes five. White may, and wins with six too."""


class GomokuConsole:
    sides = ("Black (X)", "White (O)")
    suffixes = tuple(WRITTEN)

    def __init__(self, position: str, size: Point, rule: str) -> None:
        self.table: TurnBasedTable[Board] = GomokuTable(position, size, rule)
        self._board = self.table.board
        middle = self.spell(spell((size[0] // 2, size[1] // 2)))
        self.how_to_move = f"Type a point, such as {middle}."
        self.goal = _GOALS[self._board.rule]

    def draw(self, hint: str | None = None) -> Styled:
        last = self._board.last_move
        ringed = [parse_point(last)] if last else []
        if last and self._board.ending == FIVE_MADE:
            before = self._board.copy()
            before.undo()
            ringed = before.winning_run(last)
        return draw_grid(self._board, ringed, parse_point(hint) if hint else None)

    def read(self, line: str) -> str:
        try:
            point = parse_point(line)
        except IllegalMoveError:
            raise IllegalMoveError(f"{quote(line)} is no point and no command; try help") from None
        if not all(0 <= place < side for place, side in zip(point, self._board.size, strict=True)):
            raise IllegalMoveError(f"{line} is off the board")
        if point in dict(self._board.stones):
            raise IllegalMoveError(f"{line} is taken")
        if spell(point) not in self._board.legal_moves():
            raise IllegalMoveError(f"{line} is forbidden to Black")
        return spell(point)

    def spell(self, move: str) -> str:
        return spell_game([parse_point(move)]) if self._board.size[0] <= len(LETTERS) else move

    def spell_score(self, score: int) -> str:
        return spell_score(score)

    def ending(self) -> str:
        return str(self._board.ending)

    def rules(self) -> str:
        return "\n".join([self.goal, *[_RENJU] * (self._board.rule == "renju"), _RULES])

    def record(self, players: Players, path: str) -> str | bytes:
        board, moves = self._board, [point for point, _ in self._board.stones]
        record = Record(size=board.size, rule=board.rule, moves=moves, ending=board.ending)
        record.black, record.white = players.names
        if players.resigned is not None:
            record.result, record.ending = (WHITE_WINS, BLACK_WINS)[players.resigned], RESIGNATION
        elif board.over:
            record.result = {0: BLACK_WINS, 1: WHITE_WINS, None: DRAW}[board.winner]
        return write_records(os.path.splitext(path)[1].lower(), [record], path)


_POSITION = Option(
    "position", str, "", "start from the position after these moves, such as h8h7i9", "MOVES"
)


def _open(given: Mapping[str, Any], rival: BotConfig) -> GomokuConsole:
    size = SIZE.of(given) or fitting_size([rival])
    return GomokuConsole(_POSITION.of(given), size, RULE.of(given))


CONSOLE = ConsoleMaker(("black", "white"), (RULE, SIZE, _POSITION), _open)

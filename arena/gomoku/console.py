"""Gomoku at the terminal."""

from collections.abc import Mapping
from typing import Any

from entrant.arena.console import ConsoleMaker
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
from entrant.protocol.gomoku.table import GomokuTable
from entrant.protocol.rpc.table import TurnBasedTable


class GomokuConsole:
    sides = ("Black (X)", "White (O)")

    def __init__(self, position: str, size: Point, rule: str) -> None:
        self.table: TurnBasedTable[Board] = GomokuTable(position, size, rule)
        self._board = self.table.board
        middle = self.spell(spell((size[0] // 2, size[1] // 2)))
        self.how_to_move = f"Type a point, such as {middle}."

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


_POSITION = Option("position", str, "", "to go on from, such as h8h7i9", "MOVES")


def _open(given: Mapping[str, Any], rival: BotConfig) -> GomokuConsole:
    size = SIZE.of(given) or fitting_size([rival])
    return GomokuConsole(_POSITION.of(given), size, RULE.of(given))


CONSOLE = ConsoleMaker(("black", "white"), (RULE, SIZE, _POSITION), _open)

"""Hive at the terminal. A piece's name shows where it can go, and a number then chooses."""

import re
from collections.abc import Mapping
from typing import Any

from entrant.arena.console import ConsoleMaker
from entrant.arena.views.hive_board import Cell, draw_hexagons
from entrant.arena.views.styled import Styled
from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.base.options import Option
from entrant.bots.hive.scores import spell_score
from entrant.bots.interface import BotConfig
from entrant.engines.hive.board import Board, game_type_named
from entrant.protocol.hive.table import HiveTable
from entrant.protocol.rpc.table import TurnBasedTable

_PIECE = re.compile(r"([wb]?)([qsbgamlp])([1-3]?)")


class HiveConsole:
    sides = ("White", "Black")
    how_to_move = (
        "Type a piece, such as A1, to see where it can go, and then the number of a cell. "
        "Or type a whole move, such as wA1 -bQ."
    )

    def __init__(self, position: str) -> None:
        self.table: TurnBasedTable[Board] = HiveTable(position, repetition_draws=True)
        self._board = self.table.board
        self._chosen = "", ""  # a position, and the piece whose cells were last shown in it

    def draw(self, hint: str | None = None) -> Styled:
        cell = self._board.destination(hint) if hint else None
        return self._draw({cell: "?"} if cell else {})

    def read(self, line: str) -> str | Styled:
        first, *rest = line.split(None, 1)
        if first.lower() == "pass" and not rest:
            return "pass"
        if first.isdecimal() and not rest:
            if self._chosen[0] != str(self._board):
                raise IllegalMoveError("first type a piece, such as A1")
            return self._numbered(self._chosen[1], first)
        piece = self._piece(first)
        if rest:
            return self._numbered(piece, rest[0]) if rest[0].isdecimal() else f"{piece} {rest[0]}"
        if self._board.ply == 0:
            return piece
        moves = self._choices(piece)
        self._chosen = str(self._board), piece
        listing = "  ".join(f"({n}) {move.partition(' ')[2]}" for n, move in enumerate(moves, 1))
        marks = {self._cell(move): str(number) for number, move in enumerate(moves, 1)}
        return [*self._draw(marks), (f"{piece} can go to: {listing}\n", "green")]

    def spell(self, move: str) -> str:
        return move

    def spell_score(self, score: int) -> str:
        return spell_score(score)

    def ending(self) -> str:
        if self._board.winner is not None:
            return f"{self.sides[1 - self._board.winner]}'s queen is surrounded"
        if self._board.occurrences >= 3:
            return "the position has come up three times"
        return "both queens are surrounded" if self._board.over else "the limit on moves is reached"

    def _piece(self, word: str) -> str:
        """The colour may be left out, and so may the number of the next bug in hand."""
        if not (found := _PIECE.fullmatch(word.lower())):
            raise IllegalMoveError(f"{quote(word)} is no piece and no command; try help")
        piece = f"{found[1] or 'wb'[self._board.to_move]}{found[2].upper()}{found[3]}"
        in_hand = [name for name in self._board.hand(self._board.to_move) if name.startswith(piece)]
        return in_hand[0] if in_hand else piece

    def _choices(self, piece: str) -> list[str]:
        """In reading order."""
        moves = self._board.legal_moves(piece)
        if not moves:
            movable = dict.fromkeys(move.split()[0] for move in self._board.legal_moves())
            raise IllegalMoveError(f"{piece} cannot move now; you can play {' '.join(movable)}")
        return sorted(moves, key=lambda move: self._cell(move)[::-1])

    def _numbered(self, piece: str, number: str) -> str:
        moves = {str(n): move for n, move in enumerate(self._choices(piece), 1)}
        if number not in moves:
            raise IllegalMoveError(f"{piece} has the cells 1 to {len(moves)}, not {quote(number)}")
        return moves[number]

    def _cell(self, move: str) -> Cell:
        return self._board.destination(move) or (0, 0)

    def _draw(self, marks: dict[Cell, str]) -> Styled:
        moved = [move.split()[0] for move in self._board.history[-1:]]
        cells = (cell for cell, stack in self._board.stacks().items() if stack[-1] in moved)
        return draw_hexagons(self._board, next(cells, None), marks)


_VARIANT = Option("variant", str, "", "such as Base+MLP (default Base)", "TYPE")
_POSITION = Option("position", str, "", "to go on from", "GAMESTRING")


def _open(given: Mapping[str, Any], rival: BotConfig) -> HiveConsole:
    if _VARIANT.of(given) and _POSITION.of(given):
        raise InputError("--position is not allowed with --variant, since it names its own")
    return HiveConsole(_POSITION.of(given) or game_type_named(_VARIANT.of(given) or "Base"))


CONSOLE = ConsoleMaker(("white", "black"), (_VARIANT, _POSITION), _open)

"""Hive at the terminal. A piece's name shows where it can go, and a number then chooses."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from entrant.arena.console import RESIGNATION, ConsoleMaker, Players, room
from entrant.arena.views.hive_board import Cell, pictures
from entrant.arena.views.styled import Styled, extent, wrapped
from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.base.options import Option
from entrant.bots.hive.scores import spell_score
from entrant.bots.interface import BotConfig
from entrant.engines.hive.board import Board, game_type_named
from entrant.protocol.hive.endings import ending_of
from entrant.protocol.hive.records.pgn import write_pgn
from entrant.protocol.hive.records.record import RESULTS, Record
from entrant.protocol.hive.records.sgf_writer import write_sgf
from entrant.protocol.hive.table import HiveTable
from entrant.protocol.rpc.table import TurnBasedTable

_PIECE = re.compile(r"([wb]?)([qsbgamlp])([1-3]?)")
_RULES = """\
You win when all six cells round the enemy queen are filled, by pieces of either colour.
On a turn, place a piece or move one. After the first turn, a new piece may touch only your own. \
Place your queen on your second, third or fourth turn; until then nothing of yours moves.
The hive must stay in one piece, even during a move. A piece that slides must fit through each \
gap, and a covered piece cannot move. The third repetition of a position is a draw.
Q queen        slides one cell
A ant          slides any distance round the hive
S spider       slides exactly three cells
G grasshopper  jumps in a straight line over a row of pieces
B beetle       steps one cell, and may climb on top of the hive"""
_EXPANSIONS = {
    "M": "M mosquito     moves like any bug that it touches, and like a beetle on top",
    "L": "L ladybug      goes two cells over the hive, and then one down",
    "P": "P pillbug      slides one cell, or lifts a neighbour to another cell beside it",
}
_NOTATION = """\
wA1 is White's first ant. In a move, - / or \\ shows the side: wA1 -bQ is left of bQ, bQ/ is above \
it to the right, and bQ alone is on top."""


class HiveConsole:
    sides = ("White", "Black")
    how_to_move = (
        "Type a piece, such as A1, to see where it can go, and then the number of a cell. "
        "Or type a whole move, such as wA1 -bQ."
    )

    goal = "Surround the enemy queen to win."
    suffixes: tuple[str, ...] = (".pgn", ".sgf")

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
        brief = f"{piece} can go to the numbered cells; type a number from 1 to {len(moves)}."
        return self._draw(marks, (f"{piece} can go to: {listing}", brief))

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

    def rules(self) -> str:
        added = [_EXPANSIONS[letter] for letter in self._board.game_type.partition("+")[2]]
        return "\n".join([_RULES, *added, _NOTATION])

    def record(self, players: Players, path: str) -> str:
        board, (white, black) = self._board, players.names
        record = Record(1, board.game_type, board.history, tags={"White": white, "Black": black})
        if players.resigned is not None:
            record.state, record.tags["Termination"] = RESULTS[1 - players.resigned], RESIGNATION
        elif board.over:
            record.state, record.tags["Termination"] = board.state, ending_of(board)
        return (write_sgf if path.lower().endswith(".sgf") else write_pgn)(record)

    def _piece(self, word: str) -> str:
        """Complete the name of a piece that a person typed.

        The colour may be left out, and so may the number of the next bug in hand.
        """
        if not (found := _PIECE.fullmatch(word.lower())):
            raise IllegalMoveError(f"{quote(word)} is no piece and no command; try help")
        piece = f"{found[1] or 'wb'[self._board.to_move]}{found[2].upper()}{found[3]}"
        in_hand = [name for name in self._board.hand(self._board.to_move) if name.startswith(piece)]
        return in_hand[0] if in_hand else piece

    def _choices(self, piece: str) -> list[str]:
        """List a piece's legal moves, with their destinations in reading order."""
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

    def _draw(self, marks: dict[Cell, str], captions: Sequence[str] = ()) -> Styled:
        """Take the largest picture that fits the screen, with the first caption that then does."""
        moved = [move.split()[0] for move in self._board.history[-1:]]
        cells = (cell for cell, stack in self._board.stacks().items() if stack[-1] in moved)
        columns, rows = room()
        below = [[(wrapped(text, columns) + "\n", "green")] for text in captions] or [[]]
        for picture, caption in product(pictures(self._board, next(cells, None), marks), below):
            width, height = extent(picture + caption)
            if width <= columns and height <= rows:
                break
        return picture + caption


_VARIANT = Option(
    "variant",
    str,
    "",
    "the game type, such as Base+MLP for the Mosquito, Ladybug and Pillbug (default Base)",
    "TYPE",
)
_POSITION = Option(
    "position", str, "", "start from this position, written as a UHP GameString", "GAMESTRING"
)


def _open(given: Mapping[str, Any], rival: BotConfig) -> HiveConsole:
    if _VARIANT.of(given) and _POSITION.of(given):
        raise InputError("--position is not allowed with --variant, since it names its own")
    return HiveConsole(_POSITION.of(given) or game_type_named(_VARIANT.of(given) or "Base"))


CONSOLE = ConsoleMaker(("white", "black"), (_VARIANT, _POSITION), _open)

"""A game that gives only its rules, at the terminal."""

from entrant.arena.console import ConsoleMaker
from entrant.arena.views.styled import Styled
from entrant.base.errors import IllegalMoveError
from entrant.base.options import Option
from entrant.base.registry import Game
from entrant.engines.plain.board import Board
from entrant.protocol.plain.table import PlainTable
from entrant.protocol.rpc.table import TurnBasedTable

_POSITION = Option("position", str, "", "to go on from: moves, with spaces between", "MOVES")


class PlainConsole:
    sides = ("First", "Second")

    def __init__(self, game: str, position: str) -> None:
        self.table: TurnBasedTable[Board] = PlainTable(game, position)
        examples = self.table.legal()[:1]
        self.how_to_move = f"Type a move, such as {examples[0]}." if examples else "Type a move."

    def draw(self, hint: str | None = None) -> Styled:
        return [(f"{self.table.board.picture()}\n", "")]

    def read(self, line: str) -> str:
        try:
            return self.table.board.canonical(line)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{error}; try moves or help") from None

    def spell(self, move: str) -> str:
        return move

    def spell_score(self, score: int) -> str:
        return str(score)

    def ending(self) -> str:
        return f"the result is {self.table.board.result()}"


def for_game(game: Game) -> ConsoleMaker:
    return ConsoleMaker(
        ("first", "second"),
        (_POSITION,),
        lambda given, rival: PlainConsole(game.name, _POSITION.of(given)),
    )

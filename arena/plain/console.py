"""A game that gives only its rules, at the terminal."""

from entrant.arena.console import RESIGNATION, ConsoleMaker, Players
from entrant.arena.views.styled import Styled
from entrant.base.errors import IllegalMoveError
from entrant.base.options import Option
from entrant.base.registry import Game
from entrant.engines.plain.board import RESULTS, Board
from entrant.protocol.plain.record import SUFFIX, Record, record_text
from entrant.protocol.plain.table import PlainTable
from entrant.protocol.rpc.table import TurnBasedTable

_POSITION = Option(
    "position",
    str,
    "",
    "start from the position after these moves, which are separated by spaces",
    "MOVES",
)


class PlainConsole:
    sides = ("First", "Second")
    suffixes: tuple[str, ...] = (SUFFIX,)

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

    def record(self, players: Players, path: str) -> str:
        board = self.table.board
        record = Record(self.table.game, board.history, players.names, board.result())
        if players.resigned is not None:
            result = RESULTS[1 - players.resigned]
            record = record._replace(result=result, ending=RESIGNATION, forfeit=players.resigned)
        return record_text(record)


def for_game(game: Game) -> ConsoleMaker:
    return ConsoleMaker(
        ("first", "second"),
        (_POSITION,),
        lambda given, rival: PlainConsole(game.name, _POSITION.of(given)),
    )

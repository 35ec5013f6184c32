"""What the server needs of a game in progress, and the parts that each kind of game shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.base.registry import Part
from entrant.bots.games import make_bot
from entrant.bots.interface import Bot, BotConfig, GameResult, points_for, result_for
from entrant.protocol.moves import BY_THE_RULES, TurnBoard, checked_move, result_on
from entrant.protocol.rpc.fields import Fields

View = dict[str, Any]  # plain values only


class Question(NamedTuple):
    """What a bot is asked, as a copy, so that its table may play on during the search."""

    state: Any  # the bot's own copy
    fallback: Any
    check: Callable[[Any], Any]


class Table(ABC):
    """One game in progress on the server. A refused action leaves it as it was."""

    game: str
    seats: int
    bot_count: int  # how many bots play at it: the seats of a turn-based game share one

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @abstractmethod
    def observe(self) -> View: ...

    @abstractmethod
    def legal(self) -> list[str]: ...

    @abstractmethod
    def play(self, action: Any) -> None: ...

    @abstractmethod
    def question(self, seat: int) -> Question:
        """Prepare what a bot is asked about the table's own position."""

    @abstractmethod
    def question_about(self, position: Any, seat: int) -> Question:
        """Prepare what a bot is asked about a client's position.

        This runs on another thread, so it reads nothing that ``play`` changes.
        """

    def make_bot(self, config: BotConfig) -> Bot[Any, Any]:
        return make_bot(self.game, config)

    def result(self, seat: int) -> GameResult[Any]:
        """Say how the game ended for a seat. A game overrides this to give its state."""
        points = points_for(self.observe().get("winner"), self.seats)
        return result_for(seat, points, BY_THE_RULES, None)

    def require_unfinished(self) -> None:
        if self.over:
            raise IllegalMoveError("the game is over")


Board = TypeVar("Board", bound=TurnBoard)


class TurnBasedTable(Table, Generic[Board]):
    seats, bot_count = 2, 1
    board: Board

    @abstractmethod
    def read_position(self, position: Any) -> Board:
        """Make a board from a position's text, or from a whole state."""

    def fallback(self, board: Board) -> str:
        return board.legal_moves()[0]

    @property
    def over(self) -> bool:
        return self.board.over

    def observe(self) -> View:
        board = self.board
        return {
            "over": self.over,
            "seats": self.seats,
            "winner": board.winner,
            "to_move": board.to_move,
            "ply": board.ply,
        }

    def ending(self) -> str:
        """Say why the board's game is over."""
        return BY_THE_RULES

    def result(self, seat: int) -> GameResult[Any]:
        return result_on(self.board, seat, self.ending() if self.board.over else "move cap")

    def legal(self) -> list[str]:
        return [] if self.over else self.board.legal_moves()

    def play(self, action: Any) -> None:
        self.board.play(checked_move(self.board, action))

    def question(self, seat: int) -> Question:
        return self._question(self.board.copy())

    def question_about(self, position: Any, seat: int) -> Question:
        board = self.read_position(position)
        if board.over:
            raise IllegalMoveError("the game is over in that position")
        return self._question(board)

    def _question(self, board: Board) -> Question:
        return Question(board.copy(), self.fallback(board), lambda move: checked_move(board, move))


class SimultaneousTable(Table):
    @abstractmethod
    def checked(self, seat: int, action: Any) -> Any:
        """Return one seat's action in proper form. None means no orders."""

    @abstractmethod
    def step(self, actions: list[Any]) -> None: ...

    def legal(self) -> list[str]:
        raise InputError(f"{self.game} has no list of moves, since its seats act at once")

    def play(self, action: Any) -> None:
        if not isinstance(action, list) or len(action) != self.seats:
            raise IllegalMoveError(
                f"the action is an array with an entry for each of {self.seats} seats, "
                f"not {quote(repr(action))}"
            )
        actions = []
        for seat, entry in enumerate(action):
            try:
                actions.append(self.checked(seat, entry))
            except InputError as error:
                raise IllegalMoveError(f"seat {seat}: {error} (seats count from 0)") from None
        self.step(actions)


def require_agreement(options: Mapping[str, Any], fields: Fields, name: str, found: Any) -> None:
    """Refuse an option that contradicts what the given position says."""
    if options[name] not in (fields[name].default, found):
        raise InputError(f"the position has the {name} {found}, not {options[name]}")


class TableMaker(NamedTuple):
    """A game's part in the server."""

    options: Fields  # beside ``bot``, ``level`` and ``strength``
    open_table: Callable[[Mapping[str, Any], BotConfig], Table]
    # For the driving end: what a bot is shown, as the position and the seat of ``think``.
    position_of: Callable[[Any], tuple[Any, int]]
    # Reads the position in the report of a fallback, for ``api.rerun``.
    read_reported: Callable[[str], Question] | None = None
    # Undoes ``position_of`` for a seat, also in a game that is over. It gives a result its state.
    state_of: Callable[[Any, int], Any] | None = None


TABLE = Part("table", TableMaker, "entrant.protocol.{}.table", "table for the server")

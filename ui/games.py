"""What the web app needs of a turn-based game. The page itself knows no rule."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from entrant.arena.games import Replay
from entrant.base.errors import IllegalMoveError, InputError
from entrant.base.limits import MAX_GAME_PLIES
from entrant.base.registry import Part
from entrant.base.rules import TurnBoard
from entrant.bots.review import MoveReview

Board = TypeVar("Board", bound=TurnBoard)
Fields = dict[str, Any]
Setup = Mapping[str, Any]  # a value for each Choice, and any ``placed`` pieces and ``first`` side


class Choice(NamedTuple):
    """One setting of a new game."""

    key: str
    label: str
    values: Sequence[tuple[str, str]]  # each with its label
    usual: str


class Sheet(NamedTuple):
    """One line of play, as it goes between a record and the page."""

    setup: Setup
    moves: Sequence[str]
    names: Sequence[str] = ("", "")
    comments: Mapping[int, str] = {}  # by the move that they follow, from 1
    points: float | None = None  # of the first side, if the game has a result
    ending: str | None = None
    tags: Mapping[str, str] = {}  # whatever else the record says of the game
    reviews: Sequence[MoveReview] = ()


class LiveBoard(ABC, Generic[Board]):
    """A game's part in ``entrant ui``. overlays.js explains frames, steps and spots."""

    sides: tuple[str, str]
    choices: Sequence[Choice] = ()
    guide: Sequence[tuple[str, str]] = ()  # the rules in short, as headings and paragraphs
    how_to_move: str
    example: str  # of a typed move
    places_freely = False  # whether a setup may have ``placed`` pieces, as pairs of spot and side

    @abstractmethod
    def start(self, setup: Setup) -> Board:
        """Make the board before the first move."""

    @abstractmethod
    def frame(self, board: Board, setup: Setup) -> Fields:
        """Describe a position for the game's board script."""

    @abstractmethod
    def steps(self, board: Board, line: Sequence[str]) -> list[Fields]:
        """Describe the moves of a legal line."""

    @abstractmethod
    def ending(self, board: Board) -> str:
        """Say why a game is over."""

    @abstractmethod
    def sheet_of(self, replay: Replay) -> Sheet:
        """Take a record's game, as far as the rules allow it."""

    def record_of(self, sheet: Sheet) -> Any:
        """Make the record that the game's writers take, if it has any."""

    def read(self, board: Board, text: str) -> str:
        """Return a typed move in proper form. Raises IllegalMoveError, which says why."""
        return board.canonical(text)

    def objection(self, board: Board, source: str | None, target: str | None) -> str:
        """Say why no legal move goes from one spot to another, or from the first to any."""
        return "that is not a legal move"

    def pieces(self, board: Board) -> list[tuple[str, int]]:
        """List a position's pieces as a setup would have them ``placed``."""
        return []

    def claim(self, board: Board) -> None:
        """End a game that a player could claim, as by repetition. Records may play on past that."""

    def board_after(self, setup: Setup, moves: Sequence[str]) -> Board:
        if len(moves) > MAX_GAME_PLIES:
            raise InputError(f"a game is limited to {MAX_GAME_PLIES:,} moves")
        board = self.start(setup)
        for number, move in enumerate(moves, 1):
            try:
                board.play(move)
            except IllegalMoveError as error:
                raise InputError(f"move {number}, {error}") from None
        self.claim(board)
        return board

    def position(self, board: Board, setup: Setup) -> Fields:
        """Give all that the page shows of a position."""
        return {
            "frame": self.frame(board, setup),
            "legal": [self.steps(board, [move])[0] for move in board.legal_moves()],
            "mover": board.to_move,
            "over": {"winner": board.winner, "ending": self.ending(board)} if board.over else None,
            "placed": self.pieces(board),
        }


UI: Part[LiveBoard[Any]] = Part("ui", LiveBoard, "entrant.ui.{}", "board in the browser")

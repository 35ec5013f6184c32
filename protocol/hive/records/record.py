"""A game as a file tells it, before anything is checked against the rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.base.limits import MAX_GAME_PLIES
from entrant.engines.hive.board import Board

MAX_ITEMS = 1_000_000  # in a file: comments or tags in PGN, or lines of GameStrings
MAX_GAME_ITEMS = 150_000  # in a game: SGF's properties, or PGN's tags, words and comments
RESULTS = ("WhiteWins", "BlackWins", "Draw")
STATES = (*RESULTS, "InProgress", "NotStarted")
# The last four are hivegame.com's, one of them misspelt.
NO_RESULT = ("", "?", "adjudicated", "unknown", "unkown", "error parsing result")

_SCORES = {"1-0": "WhiteWins", "0-1": "BlackWins", "1/2-1/2": "Draw", "½-½": "Draw"}
_STATE_WORDS = {**_SCORES, "*": "InProgress", **{state.lower(): state for state in STATES}}
_NUMBERED_SINGLE = re.compile(r"\b([wb][qmlp])1\b", re.IGNORECASE)


@dataclass
class Record:
    line: int = 1  # where it starts in its file
    game_type: str = "Base"
    moves: list[str] = field(default_factory=list)
    state: str | None = None  # one of STATES, if the file says
    turn: str | None = None  # such as "White[3]"; only a GameString says
    tags: dict[str, str] = field(default_factory=dict)  # as in PGN: White, Black, Termination...
    comments: dict[int, str] = field(default_factory=dict)  # by the move that they follow, from 1
    queen_first: bool = False  # whether a side may open with its queen

    def played(self) -> Board:
        """Return the board after all the moves. Raises InputError, which names an illegal one."""
        board = Board(self.game_type, queen_first=self.queen_first)
        for number, move in enumerate(self.moves, 1):
            try:
                board.play(move)
            except IllegalMoveError as error:
                raise InputError(f"move {number}, {error}") from None
        return board


def opens_with_queen(moves: Sequence[str]) -> bool:
    return any(move.lower().startswith(("wq", "bq")) for move in moves[:2])


def plain_move(move: str) -> str:
    """Drop the number that some programs give to a piece that has no copies, as in ``wL1``."""
    return _NUMBERED_SINGLE.sub(r"\1", move)


def state_named(text: str) -> str | None:
    return _STATE_WORDS.get(text.strip().lower())


def stated_result(text: str) -> str | None:
    """Return the state in a field that is meant to hold one, and may be left blank."""
    state = state_named(text)
    if state is None and text.strip().lower() not in NO_RESULT:
        raise InputError(f"{quote(text)} is not one of {', '.join(STATES)}")
    return state


def require_few(text: str, mark: str, things: str) -> None:
    """Refuse a text in which ``mark`` occurs too often, before any of it is parsed."""
    if text.count(mark) > MAX_ITEMS:
        raise InputError(f"holds more than the limit of {MAX_ITEMS:,} {things}")


def require_few_in_game(items: int) -> None:
    if items > MAX_GAME_ITEMS:
        raise InputError(
            f"the game is over the limit of {MAX_GAME_ITEMS:,} items, such as comments"
        )


def require_few_moves(moves: Sequence[str]) -> None:
    if len(moves) > MAX_GAME_PLIES:
        raise InputError(f"the game has more than the limit of {MAX_GAME_PLIES:,} moves")

"""A recorded game or an opening, as a file states it."""

from dataclasses import dataclass, field

from entrant.engines.gomoku.notation import Point

BLACK_WINS, WHITE_WINS, DRAW = "black wins", "white wins", "draw"


@dataclass
class Record:
    line: int = 1  # where it starts in its file
    size: Point | None = None
    rule: str | None = None
    moves: list[Point] = field(default_factory=list)  # black's first
    milliseconds: list[int] = field(default_factory=list)  # by move; 0 for an opening's stones
    black: str | None = None
    white: str | None = None
    result: str | None = None
    result_is_a_guess: bool = False
    on_the_board: bool = False  # whether the file says that a five decided it
    ending: str | None = None
    comments: dict[int, str] = field(default_factory=dict)  # by move, from 1; only in SGF

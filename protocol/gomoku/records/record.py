"""A recorded game or an opening, as a file states it."""

from dataclasses import dataclass, field

from entrant.base.errors import InputError
from entrant.base.limits import MAX_GAME_PLIES
from entrant.engines.gomoku.notation import Point

BLACK_WINS, WHITE_WINS, DRAW = "black wins", "white wins", "draw"
DEFAULT_SIZE = (15, 15)


@dataclass
class Record:
    line: int = 1  # where it starts in its file; in a binary file, its number
    size: Point | None = None
    rule: str | None = None
    moves: list[Point] = field(default_factory=list)  # the colours take turns
    milliseconds: list[int] = field(default_factory=list)  # by move; 0 for an opening's stones
    black: str | None = None
    white: str | None = None
    result: str | None = None
    result_is_a_guess: bool = False
    on_the_board: bool = False  # whether the file says that a five decided it
    ending: str | None = None
    comments: dict[int, str] = field(default_factory=dict)  # by move, from 1; only in SGF
    set_up: tuple[tuple[Point, int], ...] = ()  # the stones before the moves, with their colours
    first: int = 0  # the colour that makes the first move
    may_continue: bool = False  # whether the file allows play after a five
    fault: str | None = None  # why the rest of its moves could not be read
    warnings: tuple[str, ...] = ()  # of what was guessed or not understood, each with its place
    skipped: tuple[str, ...] = ()  # what its format has and a record does not, such as variations
    # What a review adds, by move from 1. Only SGF writes them, and no reader keeps them.
    variations: dict[int, list[Point]] = field(default_factory=dict)  # lines in a move's place
    judgements: dict[int, str] = field(default_factory=dict)  # properties, such as BM[1]

    def add(self, point: Point) -> None:
        """Add a move, within the limit."""
        if len(self.moves) == MAX_GAME_PLIES:
            raise InputError(f"a game is longer than the limit of {MAX_GAME_PLIES:,} moves")
        self.moves.append(point)

    def points(self) -> list[Point]:
        """List the set-up stones, and then the moves."""
        return [point for point, _ in self.set_up] + self.moves

    def alternates(self) -> bool:
        """Tell whether ``points`` could have been played in that order, from an empty board."""
        colours = [*(colour for _, colour in self.set_up), self.first]
        return all(colour == at % 2 for at, colour in enumerate(colours))


def smallest_size(points: list[Point], sides: tuple[int, ...]) -> Point:
    """Return the first of these boards that holds the points, or else the last."""
    reach = max(map(max, points), default=0)
    side = next((side for side in sides if side > reach), sides[-1])
    return side, side

"""The moves that an analyst keeps out of the search."""

from entrant.base.errors import InputError
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point

MAX_PATHS = 20_000  # Yixin-Board's "blockpath except" makes about 500
MAX_PATH_MOVES = 200  # beyond the position that is searched

Path = tuple[Point, ...]


class Exclusions:
    """Holds blocked points, the points forbidden to each colour, and blocked paths.

    A path is a game's moves from the first. Its last move is blocked after the others.
    """

    def __init__(self) -> None:
        self.points: set[Point] = set()
        self.forbidden: tuple[set[Point], set[Point]] = set(), set()
        self.paths: set[Path] = set()

    def add_path(self, path: Path) -> None:
        if len(self.paths) >= MAX_PATHS:
            raise InputError(f"no more than {MAX_PATHS} paths can be blocked")
        self.paths.add(path)

    def paths_from(self, board: Board) -> set[Path]:
        """Return all that is excluded here as paths from this position, however it was reached."""
        stones = set(board.stones)
        return {(point,) for point in self.points | self.forbidden[board.to_move]} | {
            path[len(stones) :]
            for path in self.paths
            if 0 < len(path) - len(stones) <= MAX_PATH_MOVES
            and {(point, ply % 2) for ply, point in enumerate(path[: len(stones)])} == stones
        }

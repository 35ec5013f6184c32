from typing import Any

from numpy.typing import NDArray

from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point

RECORD_LENGTH: int
ROW_COUNT: int  # the lines, the patterns and the seats, in that order
SEAT_COUNT: int
REPLY_SHAPE: tuple[int, int, int]
PATTERN_SHAPE: tuple[int, int, int]  # own or the enemy's; that colour's role; the kind

def line_arms() -> list[tuple[list[int], list[int]]]: ...
def pattern_kinds() -> list[int]: ...
def move_code(point: Point) -> int: ...
def inputs_of(board: Board) -> tuple[list[int], dict[Point, list[int]]]: ...
def links_of(board: Board) -> list[tuple[int, int]]: ...
def replay_inputs(
    moves: NDArray[Any],
    facts: NDArray[Any],
    picks: NDArray[Any],
    records: NDArray[Any],
    headers: NDArray[Any],
) -> int:
    """Returns how many records it wrote."""

def replay_linked_inputs(
    moves: NDArray[Any],
    facts: NDArray[Any],
    picks: NDArray[Any],
    records: NDArray[Any],
    headers: NDArray[Any],
    links: NDArray[Any] | None,
) -> tuple[int, int]: ...

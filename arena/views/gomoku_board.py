"""A Gomoku position as text."""

from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import LETTERS

_MARKS = ".XO#"  # empty, black, white, dead


def draw_board(board: Board) -> str:
    """Row 1 is at the top, as in Piskvork."""
    width, height = board.size
    cells = board.cells()
    rows = [
        f"{y + 1:2} " + " ".join(_MARKS[content] for content in cells[y * width : (y + 1) * width])
        for y in range(height)
    ]
    return "\n".join(["   " + " ".join((LETTERS + LETTERS.upper())[:width]), *rows])

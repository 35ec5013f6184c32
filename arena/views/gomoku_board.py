"""A Gomoku position as text."""

from collections.abc import Collection

from entrant.arena.views.styled import Canvas, Styled
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import LETTERS, Point

_MARKS = ".XO#"  # empty, black, white, dead
_STYLES = ("dim", "bold red", "bold cyan", "")
_CELL_WIDTH = 3


def draw_board(board: Board) -> str:
    """Draw the board as plain text. Row 1 is at the top, as in Piskvork."""
    width, height = board.size
    cells = board.cells()
    rows = [
        f"{y + 1:2} " + " ".join(_MARKS[content] for content in cells[y * width : (y + 1) * width])
        for y in range(height)
    ]
    return "\n".join(["   " + " ".join((LETTERS + LETTERS.upper())[:width]), *rows])


def draw_grid(board: Board, ringed: Collection[Point], hint: Point | None) -> Styled:
    """Draw the board in colour, with coordinates. ``!`` is a point that the mover may not take."""
    (width, height), cells, canvas = board.size, board.cells(), Canvas()
    lettered = width <= len(LETTERS)  # a wider board is played by x,y from 0
    for x in range(width):
        for row in -1, height:
            canvas.put(row, x * _CELL_WIDTH - 1, f"{LETTERS[x] if lettered else x:>2}", "dim")
    for y in range(height):
        for column in -4, width * _CELL_WIDTH - 1:
            canvas.put(y, column, f"{y + lettered:2}", "dim")
        for x in range(width):
            content = cells[y * width + x]
            canvas.put(y, x * _CELL_WIDTH, _MARKS[content], _STYLES[content])
    for x, y in [] if board.over or board.to_move else board.forbidden():
        canvas.put(y, x * _CELL_WIDTH, "!", "yellow")
    for x, y in ringed:
        canvas.put(y, x * _CELL_WIDTH - 1, "(", "bold yellow")
        canvas.put(y, x * _CELL_WIDTH + 1, ")", "bold yellow")
    if hint:
        canvas.put(hint[1], hint[0] * _CELL_WIDTH - 1, "[?]", "bold green")
    return canvas.styled()

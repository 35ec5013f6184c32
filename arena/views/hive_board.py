"""A Hive position as text."""

from collections.abc import Iterator, Mapping

from entrant.arena.views.styled import Canvas, Styled
from entrant.engines.hive.board import Board

_CELL_WIDTH, _ROW_HEIGHT = 6, 3
_SMALLER = (6, 2), (6, 1), (4, 1)  # the same, without the edges
_SIDE_STYLES = {"w": "bold color(16) on color(230)", "b": "bold color(231) on color(239)"}
_EDGES = (-2, -1, "/"), (-1, -2, "/"), (0, -3, "|"), (1, -2, "\\"), (2, -1, "\\")  # the west side
_MIRRORED = {"/": "\\", "\\": "/", "|": "|"}
_MARK_STYLE = "bold green"

Cell = tuple[int, int]


def draw_board(board: Board) -> str:
    """Draw the top pieces as text. ``*`` marks a stack, which is listed below, bottom first."""
    stacks = board.stacks()
    left = min((2 * q + r for q, r in stacks), default=0)
    rows: dict[int, str] = {}
    for (q, r), stack in sorted(stacks.items()):
        column = (2 * q + r - left) * _CELL_WIDTH // 2
        rows[r] = rows.get(r, "").ljust(column) + stack[-1] + "*" * (len(stack) > 1)
    notes = [f"* {' '.join(stack)}" for stack in stacks.values() if len(stack) > 1]
    return "\n".join([rows[r] for r in sorted(rows)] + notes)


def draw_hexagons(board: Board, last: Cell | None, marks: Mapping[Cell, str]) -> Styled:
    """Draw a hexagon for each stack and mark. ``^2`` is a height, and ``*`` the last move."""
    stacks, canvas = board.stacks(), Canvas()
    for cell in (*marks, *stacks):
        q, r = cell
        row, column = r * _ROW_HEIGHT, (2 * q + r) * _CELL_WIDTH // 2
        for down, across, edge in _EDGES:
            style = "" if cell in stacks else "dim green"
            canvas.put(row + down, column + across, edge, style)
            canvas.put(row + down, column - across, _MIRRORED[edge], style)
        if cell not in stacks:
            canvas.put(row, column - 2, f"({marks[cell]})".center(5), _MARK_STYLE)
            continue
        stack = stacks[cell]
        style = _SIDE_STYLES[stack[-1][0]]
        canvas.put(row - 1, column - 1, f"^{len(stack)} " if len(stack) > 1 else "   ", style)
        canvas.put(row, column - 2, f" {stack[-1]:4}", style)
        canvas.put(row + 1, column - 1, " * " if cell == last else "   ", style)
        if cell in marks:
            canvas.put(row + 1, column - 1, marks[cell].center(3), _MARK_STYLE)
    return canvas.styled() + describe_hidden(board)


def draw_rows(
    board: Board, last: Cell | None, marks: Mapping[Cell, str], cell_width: int, row_height: int
) -> Styled:
    """Draw a hive too large for hexagons. ``^`` is a stack, and ``:3`` a mark on a piece."""
    stacks, canvas = board.stacks(), Canvas()
    for cell in sorted({*marks, *stacks}):
        q, r = cell
        row, column = r * row_height, (2 * q + r) * cell_width // 2
        if cell in marks and (cell not in stacks or cell_width < _CELL_WIDTH):
            canvas.put(row, column, f"({marks[cell]})", _MARK_STYLE)
            continue
        top = stacks[cell][-1]
        sign = "*" if cell == last else "^" * (len(stacks[cell]) > 1)
        canvas.put(row, column, f"{top:3}", _SIDE_STYLES[top[0]])
        if cell in marks or sign:
            style = _MARK_STYLE if cell in marks else ""
            canvas.put(row, column + len(top), f":{marks[cell]}" if cell in marks else sign, style)
    return canvas.styled()


def describe_hidden(board: Board) -> Styled:
    """List the stacks and the hands, which a picture from above does not show."""
    stacks = [" on ".join(reversed(stack)) for stack in board.stacks().values() if len(stack) > 1]
    lines = [", ".join(stacks)] if stacks else []
    for colour, side in enumerate(("White", "Black")):
        lines.append(f"{side}'s hand: {' '.join(board.hand(colour)) or 'empty'}")
    return [(f"{line}\n", "") for line in lines]


def pictures(board: Board, last: Cell | None, marks: Mapping[Cell, str]) -> Iterator[Styled]:
    """Yield ever smaller pictures of the position."""
    yield draw_hexagons(board, last, marks)
    for cell_width, row_height in _SMALLER:
        yield (rows := draw_rows(board, last, marks, cell_width, row_height)) + describe_hidden(
            board
        )
    yield rows

"""A Hive position as text."""

from entrant.engines.hive.board import Board

_CELL_WIDTH = 6


def draw_board(board: Board) -> str:
    """Top pieces on staggered rows. ``*`` marks a stack, which is listed below, bottom first."""
    stacks = board.stacks()
    left = min((2 * q + r for q, r in stacks), default=0)
    rows: dict[int, str] = {}
    for (q, r), stack in sorted(stacks.items()):
        column = (2 * q + r - left) * _CELL_WIDTH // 2
        rows[r] = rows.get(r, "").ljust(column) + stack[-1] + "*" * (len(stack) > 1)
    notes = [f"* {' '.join(stack)}" for stack in stacks.values() if len(stack) > 1]
    return "\n".join([rows[r] for r in sorted(rows)] + notes)

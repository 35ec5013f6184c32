"""Hive positions and moves, as the board script draws them.

A spot is a cell's axial coordinates, such as ``1,-2``, or a kind of piece in hand, such as ``wA``.
"""

from collections.abc import Iterable
from typing import Any

from entrant.engines.hive.board import Board


def frame_of(board: Board) -> dict[str, Any]:
    """Describe one position."""
    last = None
    if board.ply:
        before = board.copy()
        before.undo()
        before.repetition_draws = False
        last = step_of(before, board.history[-1])
    start = Board(board.game_type)
    return {
        "mover": None if board.over else board.to_move,
        "hands": [start.hand(0), start.hand(1)],
        "stacks": {_spot(cell): stack for cell, stack in board.stacks().items()},
        "last": last,
    }


def step_of(board: Board, move: str) -> dict[str, Any]:
    """Describe a legal move in this position. A pass has no piece and no spots."""
    step = {"move": move, "name": move, "side": board.to_move}
    cell = board.destination(move)
    if cell is None:
        return step | {"piece": None, "from": None, "to": None}
    after = board.copy()
    after.play(move)
    piece = after.stacks()[cell][-1]
    homes = (_spot(home) for home, stack in board.stacks().items() if piece in stack)
    return step | {"piece": piece, "from": next(homes, piece[:2]), "to": _spot(cell)}


def steps_of(board: Board, line: Iterable[str]) -> list[dict[str, Any]]:
    """Describe the moves of a line that starts in this position, up to the end of the game."""
    board, steps = board.copy(), []
    for move in line:
        if board.over:
            break
        steps.append(step_of(board, move))
        board.play(move)
    return steps


def legal_steps(board: Board) -> list[dict[str, Any]]:
    """Describe each legal move."""
    return [step_of(board, move) for move in board.legal_moves()]


def _spot(cell: tuple[int, int]) -> str:
    return f"{cell[0]},{cell[1]}"

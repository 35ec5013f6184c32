"""A Hive position as numpy arrays, for users' bots."""

import numpy as np
from numpy.typing import NDArray

from entrant.engines.hive.board import Board
from entrant.engines.hive.callback import features

BUGS = "QSBGAMLP"
SIDE = 28  # as many cells as there are pieces, so that any hive fits
PLANES = 2 * len(BUGS) + 1


def encode(board: Board, *, mover_first: bool = False) -> NDArray[np.float32]:
    """Return the position as the vector of features that an ONNX value net is given."""
    return np.array(features(board, mover_first), np.float32)


def planes(board: Board) -> NDArray[np.float32]:
    """Return the position as an array of the shape (PLANES, SIDE, SIDE), by plane, r and q.

    The hive is moved to the middle of the grid.

    A plane for each of the mover's ``BUGS``, and then for the other side's, counts such pieces in
    the cell. The last is 1 where the top piece is the mover's and -1 where it is not.
    """
    grid, stacks = np.zeros((PLANES, SIDE, SIDE), np.float32), board.stacks()
    if not stacks:
        return grid
    left, top = ((min(axis) + max(axis) - SIDE + 2) // 2 for axis in zip(*stacks, strict=True))
    for (q, r), stack in stacks.items():
        for piece in stack:
            theirs = piece[0] != "wb"[board.to_move]
            grid[theirs * len(BUGS) + BUGS.index(piece[1]), r - top, q - left] += 1
            grid[-1, r - top, q - left] = -1 if theirs else 1
    return grid

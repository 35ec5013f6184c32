"""A Gomoku position as a numpy array, for users' bots."""

import numpy as np
from numpy.typing import NDArray

from entrant.engines.gomoku.board import Board


def encode(board: Board) -> NDArray[np.float32]:
    """Return a float32 array of the shape (3, height, width) for a neural net.

    Its planes hold 1 at the stones of the side to move, at the other side's, and at the empty
    points.
    """
    width, height = board.size
    cells = np.frombuffer(board.cells(), np.uint8).reshape(height, width)
    contents = 1 + board.to_move, 2 - board.to_move, 0
    return np.array([cells == content for content in contents], np.float32)

"""A Gomoku position as a numpy array, for users' bots."""

import numpy as np
from numpy.typing import NDArray

from entrant.engines.gomoku.board import Board


def encode(board: Board) -> NDArray[np.float32]:
    """By plane, y and x: the mover's stones, the other side's, and the empty points."""
    width, height = board.size
    cells = np.frombuffer(board.cells(), np.uint8).reshape(height, width)
    contents = 1 + board.to_move, 2 - board.to_move, 0
    return np.array([cells == content for content in contents], np.float32)

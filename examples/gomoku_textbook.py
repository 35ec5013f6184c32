"""The Gomoku bot of the textbooks, which does no search. The weak levels are measured against it.

entrant match gomoku easy=default examples/gomoku_textbook.py:Textbook --option easy:level=Easy
"""

from collections import Counter
from functools import cache
from random import Random

from entrant.bots.gomoku.api import Board, Turn

# What a window of five is worth to each of its empty points, by the stones that it holds.
OWN = (7, 35, 800, 15_000, 800_000)
ENEMY = (7, 15, 400, 1_800, 100_000)


@cache
def windows(width: int, height: int) -> list[range]:
    """List every five cells in a line."""
    return [
        range(y * width + x, (y + 5 * dy) * width + x + 5 * dx, dy * width + dx)
        for y in range(height)
        for x in range(width)
        for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1))
        if 0 <= x + 4 * dx < width and y + 4 * dy < height
    ]


class Textbook:
    """Plays the point whose windows are worth most, to itself and to the enemy together."""

    def __init__(self, own: tuple[int, ...] = OWN, enemy: tuple[int, ...] = ENEMY) -> None:
        self._own, self._enemy = own, enemy
        self._random = Random(0)

    def choose(self, board: Board, turn: Turn) -> str:
        cells, width, worth = board.cells(), board.size[0], Counter[int]()
        for window in windows(*board.size):
            stones = cells[window.start : window.stop : window.step]
            own, enemy = stones.count(1 + board.to_move), stones.count(2 - board.to_move)
            if not (own and enemy) and own + enemy < 5:
                for cell in window:
                    worth[cell] += self._enemy[enemy] if enemy else self._own[own]
        points = {f"{cell % width},{cell // width}": value for cell, value in worth.items()}
        return max(
            board.legal_moves(), key=lambda move: (points.get(move, 0), self._random.random())
        )

"""What a Hive bot of your own needs. docs/reference/own-bots.md explains it."""

from entrant.bots.interface import GameResult, Progress, Turn
from entrant.engines.hive.board import GAME_TYPES, Board

__all__ = ["GAME_TYPES", "Board", "GameResult", "Progress", "Turn", "neighbours"]

_STEPS = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))


def neighbours(cell: tuple[int, int]) -> list[tuple[int, int]]:
    """List the six cells around a cell, in the coordinates (q, r) of ``Board.stacks``."""
    return [(cell[0] + dq, cell[1] + dr) for dq, dr in _STEPS]

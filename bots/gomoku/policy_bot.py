"""The bot that plays a net's first choice, with no search."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Protocol

from entrant.bots.interface import Turn
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, parse_point


class PolicyValueNet(Protocol):
    def judge(self, board: Board) -> tuple[list[float], float | None]:
        """Return a logit for each cell, and the position's value for the mover, or None."""


@cache
def cell_of(move: str, size: Point) -> int:
    x, y = parse_point(move)
    return y * size[0] + x


def first_choice(board: Board, logits: Sequence[float]) -> str:
    size = board.size
    return max(board.legal_moves(), key=lambda move: logits[cell_of(move, size)])


class PolicyBot:
    def __init__(
        self, net: PolicyValueNet, check_size: Callable[[Point], None] = lambda size: None
    ) -> None:
        self._net = net
        self.check_size = check_size

    def choose(self, board: Board, turn: Turn, /) -> str:
        self.check_size(board.size)
        return first_choice(board, self._net.judge(board)[0])

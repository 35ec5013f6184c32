"""The position in the report of a fallback, such as ``20x20 renju h8i9``."""

import re

from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point


def place_on(board: Board) -> tuple[int, str]:
    """Give the number of the move that is due, from 1, and the size, the rule and the moves."""
    return board.ply + 1, "{}x{} {} {}".format(*board.size, board.rule, board).rstrip()


def split_place(text: str) -> tuple[str, Point, str]:
    """Return the moves, the size and the rule. Moves alone are of the usual board."""
    if found := re.fullmatch(r"([0-9]{1,3})x([0-9]{1,3})\s+(\S+)(.*)", text.strip(), re.DOTALL):
        return found[4].strip(), (int(found[1]), int(found[2])), found[3]
    usual = Board()
    return text, usual.size, usual.rule

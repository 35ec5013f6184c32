"""What a Gomoku bot of your own needs. docs/reference/own-bots.md explains it."""

from entrant.bots.interface import GameResult, Progress, Turn
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.notation import Point, parse_point, spell

__all__ = ["RULES", "Board", "GameResult", "Point", "Progress", "Turn", "parse_point", "spell"]

"""What a bot of your own needs, in a game that gives only its rules.

See docs/reference/own-games.md.
"""

from entrant.bots.interface import GameResult, Progress, Turn
from entrant.engines.plain.board import Board

__all__ = ["Board", "GameResult", "Progress", "Turn"]

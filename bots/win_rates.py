"""Turns a search's score into a win rate."""

import math

from entrant.base.rules import TurnBoard


class WinRates:
    """Gives the mover's expected result. ``logit`` is the score for odds of e to 1, if known."""

    def __init__(self, logit: float | None = None) -> None:
        self._logit = logit

    def of(self, variant: str, score: int, board: TurnBoard, nodes: int) -> float | None:
        return 0.5 + 0.5 * math.tanh(score / (2 * self._logit)) if self._logit else None

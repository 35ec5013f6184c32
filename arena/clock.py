"""A match's time control, and each seat's clock in a game."""

import math
from dataclasses import dataclass

from entrant.protocol.limits import Limits

UNTIMED_MOVE_SECONDS = 3600.0  # even a search by depth or nodes must end


@dataclass(frozen=True)
class Clock:
    limits: Limits  # as at the start of a game
    margin_seconds: float  # how late a move may be before it forfeits
    start_seconds: float  # for starting up, and for each command that is not a search


class SeatClock:
    def __init__(self, clock: Clock) -> None:
        self.move_seconds: list[float] = []
        self.limits = clock.limits
        self._left = clock.limits.left  # negative once it runs into the margin
        self._margin = clock.margin_seconds

    @property
    def allowance(self) -> float:
        """The longest that the next move may take without forfeiting."""
        due = min(self.limits.seconds, self._left)
        return UNTIMED_MOVE_SECONDS if due == math.inf else round(due + self._margin, 3)

    def charge(self, seconds: float) -> None:
        seconds = max(seconds, 0.0)  # an answer may come before its question
        self.move_seconds.append(seconds)
        if self._left < math.inf:
            self._left += self.limits.increment - seconds
            self.limits = self.limits._replace(left=max(self._left, 0.0))

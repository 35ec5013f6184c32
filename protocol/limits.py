"""What a request for a move allows, at either end of any protocol."""

import math
from typing import NamedTuple

MOVES_TO_BUDGET_FOR = 25  # a game clock is spread as if this many moves always remained


class Limits(NamedTuple):
    """Holds the limits on one move.

    A ``depth`` or ``nodes`` of 0 is no limit. ``Turn`` explains ``aim`` and ``lines``.
    """

    seconds: float = math.inf
    depth: int = 0
    nodes: int = 0
    aim: float = math.inf
    lines: int = 1
    left: float = math.inf  # on a whole-game clock, which gains ``increment`` with each move
    increment: float = 0.0
    moves: tuple[str, ...] = ()  # the only ones to search, if there are any


NO_LIMITS = Limits()


def share_of(clock: float, increment: float) -> float:
    """Return the seconds that one move may take of a whole-game clock."""
    return min(clock / MOVES_TO_BUDGET_FOR + increment, clock / 2)


def per_move(limits: Limits) -> Limits:
    """Share out any whole-game clock, for a protocol that has only a time for each move."""
    share = max(share_of(limits.left, limits.increment), 0.001)
    return limits._replace(seconds=min(limits.seconds, round(share, 3)), left=math.inf)

"""What a request for a move allows, at either end of any protocol."""

import math
from typing import NamedTuple


class Limits(NamedTuple):
    """A ``depth`` or ``nodes`` of 0 is no limit. ``Turn`` explains ``aim`` and ``lines``."""

    seconds: float = math.inf
    depth: int = 0
    nodes: int = 0
    aim: float = math.inf
    lines: int = 1
    left: float = math.inf  # on a whole-game clock, which gains ``increment`` with each move
    increment: float = 0.0


NO_LIMITS = Limits()

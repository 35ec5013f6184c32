"""Labels for the positions of a two-sided game, by TD(lambda)."""

import math
from collections.abc import Sequence

from entrant.engines.core.nnue import LOGIT


def chance_of(score: int) -> float:
    return 0.5 + 0.5 * math.tanh(score / (2 * LOGIT))


def returns(
    chances: Sequence[float], alone: Sequence[bool], after: float | None, lookahead: float
) -> list[float]:
    """Each mover's chance of winning, drawn by the share ``lookahead`` toward what came of it.

    ``after`` is the result for the side that moves after the last position, if the game ended.
    A chance stands ``alone`` if what follows says nothing of it, as after a random move.
    """
    labels = []
    for label, stands in zip(reversed(chances), reversed(alone), strict=True):
        if after is not None and not stands:
            label += lookahead * (1 - after - label)
        labels.append(after := label)
    return labels[::-1]

"""Labels the positions of a two-sided game by TD(lambda)."""

import math
from collections.abc import Sequence

from entrant.engines.core.nnue import LOGIT


def win_probability(score: int) -> float:
    """Turn a search score into the mover's chance of winning."""
    return 0.5 + 0.5 * math.tanh(score / (2 * LOGIT))


def td_lambda_returns(
    chances: Sequence[float], alone: Sequence[bool], after: float | None, lookahead: float
) -> list[float]:
    """Return each mover's chance of winning by TD(lambda), with ``lookahead`` as lambda.

    ``after`` is the result for the side that moves after the last position, if the game ended.
    Where ``alone`` is true, as at a random move, the label is the chance itself.
    """
    labels = []
    for label, stands in zip(reversed(chances), reversed(alone), strict=True):
        if after is not None and not stands:
            label += lookahead * (1 - after - label)
        labels.append(after := label)
    return labels[::-1]

"""The logistic Elo difference and its 95% error bar."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, pvariance
from typing import NamedTuple

_Z_95 = NormalDist().inv_cdf(0.975)


class Elo(NamedTuple):
    difference: float
    error: float


def estimate(scores: Sequence[float]) -> Elo | None:
    """From independent samples between 0 and 1: games, or the means of pairs of games.

    None when the samples do not vary, or the interval reaches a clean sweep.
    """
    if len(scores) < 2:
        return None
    mean = fmean(scores)
    spread = _Z_95 * math.sqrt(pvariance(scores) / len(scores))
    if spread == 0 or mean - spread <= 0 or mean + spread >= 1:
        return None
    return Elo(_elo(mean), (_elo(mean + spread) - _elo(mean - spread)) / 2)


def _elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score))

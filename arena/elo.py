"""The logistic Elo difference and its 95% error bar."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

Z_95 = NormalDist().inv_cdf(0.975)

# How many independent samples had each score from 0 to 1: games, or the means of groups of games.
Samples = Mapping[float, float]


class Elo(NamedTuple):
    difference: float
    error: float


def moments(samples: Samples) -> tuple[float, float]:
    """The mean and the population variance."""
    total = sum(samples.values())
    mean = sum(score * count for score, count in samples.items()) / total
    return mean, sum((score - mean) ** 2 * count for score, count in samples.items()) / total


def estimate(samples: Samples) -> Elo | None:
    """None when the samples do not vary, or the interval reaches a clean sweep."""
    if sum(count > 0 for count in samples.values()) < 2:
        return None
    mean, variance = moments(samples)
    spread = Z_95 * math.sqrt(variance / sum(samples.values()))
    if mean - spread <= 0 or mean + spread >= 1:
        return None
    return Elo(elo_of(mean), (elo_of(mean + spread) - elo_of(mean - spread)) / 2)


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))

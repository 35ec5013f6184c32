"""The logistic Elo difference and its 95% interval."""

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


class EloInterval(NamedTuple):
    """An Elo difference and its 95% interval, which reaches further on the side away from 0."""

    difference: float
    low: float
    high: float

    @property
    def error(self) -> float:
        return (self.high - self.low) / 2


def moments(samples: Samples) -> tuple[float, float]:
    """Return the mean and the population variance."""
    total = sum(samples.values())
    mean = sum(score * count for score, count in samples.items()) / total
    return mean, sum((score - mean) ** 2 * count for score, count in samples.items()) / total


def interval(by_games: Mapping[int, Samples]) -> EloInterval | None:
    """Estimate the Elo difference from samples that are sorted by how many games each holds.

    A sample weighs as much as its games. The result is None if the samples do not vary, or if the
    interval reaches a score of 0 or 1.
    """
    cells = [
        (score, games, count)
        for games, samples in by_games.items()
        for score, count in samples.items()
        if count > 0
    ]
    if len({score for score, _, _ in cells}) < 2:
        return None
    total = sum(games * count for _, games, count in cells)
    mean = sum(score * games * count for score, games, count in cells) / total
    squares = sum(((score - mean) * games) ** 2 * count for score, games, count in cells)
    spread = Z_95 * math.sqrt(squares) / total
    if mean - spread <= 0 or mean + spread >= 1:
        return None
    return EloInterval(elo_of(mean), elo_of(mean - spread), elo_of(mean + spread))


def estimate(samples: Samples) -> Elo | None:
    """Estimate the Elo difference and its error from samples of equal weight."""
    found = interval({1: samples})
    return Elo(found.difference, found.error) if found else None


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))

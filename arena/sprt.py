"""The generalised sequential probability ratio test, on the scores of groups of games.

It compares the likeliest distribution of scores under each hypothesis (Van den Bergh, "Comments on
normalized Elo"). For pairs of games this is the pentanomial test; nothing in it needs two players.
"""

import math
from typing import NamedTuple

from entrant.arena.elo import Samples, moments, score_of

MODELS = ("normalized", "logistic")
EMPTY_CELL = 0.001  # the count given to a score that has not occurred
ELO_PER_DEVIATION = 800 / math.log(10)
_MAX_STEPS = 60


class Sprt(NamedTuple):
    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: str = MODELS[0]

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def verdict(self, llr: float) -> str | None:
        lower, upper = self.bounds
        return "H0" if llr <= lower else "H1" if llr >= upper else None

    def llr(self, samples: Samples, games_per_sample: int) -> float:
        if not any(samples.values()):
            return 0.0
        cells = 2 * games_per_sample
        counts = {round(cell / cells, 6): EMPTY_CELL for cell in range(cells + 1)}
        counts |= {score: count for score, count in samples.items() if count}
        null, other = (self._likeliest(counts, e, games_per_sample) for e in (self.elo0, self.elo1))
        return sum(count * math.log(other[score] / null[score]) for score, count in counts.items())

    def _likeliest(self, counts: Samples, elo: float, games_per_sample: int) -> Samples:
        if self.model == "logistic":
            return _tilted(counts, [score - score_of(elo) for score in counts])
        # The mean score must lie this many standard deviations above a half. That condition is not
        # linear,
        # so it is linearised around the last answer, until the answer stops changing.
        lead = elo / ELO_PER_DEVIATION * math.sqrt(games_per_sample)
        mean, variance = moments(dict.fromkeys(counts, 1))
        for _ in range(_MAX_STEPS):
            scale = lead * math.sqrt(variance) / 2
            gaps = [score - 0.5 - scale * (1 + (score - mean) ** 2 / variance) for score in counts]
            chances = _tilted(counts, gaps)
            before = mean, variance
            mean, variance = moments(chances)
            if abs(mean - before[0]) + abs(variance - before[1]) < 1e-8:
                break
        return chances


def _tilted(counts: Samples, gaps: list[float]) -> Samples:
    """Find the likeliest distribution of scores under which ``gaps`` average zero.

    Each chance is proportional to its count over 1 + tilt * gap, and Newton's method finds the
    tilt.
    """
    cells = list(zip(counts.values(), gaps, strict=True))
    low, high, tilt = -1 / max(*gaps, 1e-9), -1 / min(*gaps, -1e-9), 0.0
    for _ in range(_MAX_STEPS):
        excess = slope = 0.0
        for count, gap in cells:
            share = gap / (1 + tilt * gap)
            excess += count * share
            slope += count * share * share
        if abs(excess) < 1e-12 * sum(counts.values()):
            break
        low, high = (tilt, high) if excess > 0 else (low, tilt)
        tilt += excess / slope  # Newton's step, or else bisection
        if not low < tilt < high:
            tilt = (low + high) / 2
    weights = [count / (1 + tilt * gap) for count, gap in cells]
    total = sum(weights)
    return {score: weight / total for score, weight in zip(counts, weights, strict=True)}

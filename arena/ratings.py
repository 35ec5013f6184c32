"""One scale for all the players of a run, from who finished ahead of whom."""

import math
from typing import NamedTuple

from entrant.arena.comparisons import Comparisons, islands
from entrant.arena.elo import Z_95
from entrant.arena.shrinkage import Shrinkage

ELO_PER_LOGIT = 400 / math.log(10)


class Ratings(NamedTuple):
    """Holds the ratings in Elo, with an item for each player."""

    elo: list[float]  # with a mean of 0 on each island
    covariance: list[list[float]]  # of ``elo``, so about each island's own mean
    islands: list[list[int]]  # the players that games connect; one who met nobody is alone

    def error(self, player: int) -> float | None:
        """Return half the width of its 95% interval, unless it has met nobody."""
        if [player] in self.islands:
            return None
        return Z_95 * math.sqrt(self.covariance[player][player])


def rate(comparisons: Comparisons, players: int) -> Ratings:
    """Fit Bradley-Terry ratings. The time that it takes does not depend on the games."""
    connected = islands(comparisons, players)
    if not comparisons:
        return Ratings([0.0] * players, [[0.0] * players for _ in range(players)], connected)
    if players == 2:
        lead, variance = _duel(comparisons)
        half, own = lead * ELO_PER_LOGIT / 2, variance * ELO_PER_LOGIT**2 / 4
        return Ratings([half, -half], [[own, -own], [-own, own]], connected)
    from entrant.arena.bradley_terry import fit  # numpy is slow to load

    strengths, covariance = fit(comparisons, connected)
    elo, covariance = strengths * ELO_PER_LOGIT, covariance * ELO_PER_LOGIT**2
    return Ratings(elo.tolist(), covariance.tolist(), connected)


def _duel(comparisons: Comparisons) -> tuple[float, float]:
    """Return the first player's lead and its variance: ``bradley_terry.fit`` in closed form."""
    rows = [(size, *sums) for ((_, _, size),), sums in comparisons.items()]
    games = 1 + sum(size * groups for size, groups, _, _ in rows)  # with the prior's level game
    chance = (0.5 + sum(wins for _, _, wins, _ in rows)) / games
    variance = chance * (1 - chance)
    information = games * variance
    seen, expected = (2 * chance - 1) ** 2 / 2, 0.0
    for size, groups, wins, squares in rows:
        seen += squares - size * chance * (2 * wins - groups * size * chance)
        expected += groups * size * variance * (1 - size / games)
    shrinkage = Shrinkage(comparisons)
    trust = information / (information + shrinkage.own_doubt)
    modelled = information - variance - trust * expected
    meat = trust * seen + shrinkage.dispersion(seen, expected) * modelled
    return math.log(chance / (1 - chance)), shrinkage.widening(expected) * meat / information**2

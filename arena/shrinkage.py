"""Corrects the ratings' variance in a run that has too few groups to estimate it well.

Information is in units of the logistic model, in which an even game has 1/4.
"""

import math

from entrant.arena.comparisons import Comparisons
from entrant.arena.elo import Z_95

# The degrees of freedom at which the variance that was seen counts as much as that assumed.
POOLED_FREEDOM = 2  # for the whole field, against the model's
OWN_FREEDOM = 20  # for one player, against the field's
_PAIR_OF_GAMES = 0.5


class Shrinkage:
    def __init__(self, comparisons: Comparisons) -> None:
        games = freedom = 0.0
        for meetings, sums in comparisons.items():
            games += sums[0] * sum([size for _, _, size in meetings])
            freedom += sums[0] * rivals(len(meetings))
        self._unit = games / 4 / freedom  # the information of a degree of freedom, among equals
        self.own_doubt = OWN_FREEDOM * self._unit

    def dispersion(self, seen: float, expected: float) -> float:
        """Return the field's variance as a multiple of the model's, from its squared residuals."""
        doubt = POOLED_FREEDOM * self._unit
        return (seen + doubt) / (expected + doubt)

    def widening(self, expected: float) -> float:
        """Return the factor on a variance that stands for Student's t, to first order.

        Pairs of games need none: a Wald interval on so few outcomes errs on the wide side.
        """
        freedom, beyond_pairs = expected / self._unit, max(1 - _PAIR_OF_GAMES / self._unit, 0)
        return 1 + beyond_pairs * (Z_95**2 + 1) / 2 * freedom / (freedom + POOLED_FREEDOM) ** 2


def rivals(meetings: int) -> float:
    """Return how many others each player of a group meets, if all have so many meetings."""
    return (math.sqrt(1 + 8 * meetings) - 1) / 2

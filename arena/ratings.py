"""One scale for all the players of a run, from who finished ahead of whom."""

import math
from collections.abc import Sequence

from entrant.arena.elo import elo_of

PRIOR_WINS = 0.01  # between every two players, so that an unbeaten one has a finite rating


def ratings(wins: Sequence[Sequence[float]]) -> list[float]:
    """Bradley-Terry ratings in Elo, with a mean of 0. A draw is half a win each way."""
    if len(wins) == 2:  # the closed form spares loading SciPy
        lead = elo_of((wins[0][1] + PRIOR_WINS) / (wins[0][1] + wins[1][0] + 2 * PRIOR_WINS))
        return [lead / 2, -lead / 2]
    import choix
    import numpy as np

    matrix = np.array(wins) + PRIOR_WINS * (1 - np.eye(len(wins)))
    strengths = choix.ilsr_pairwise_dense(matrix, max_iter=10_000, tol=1e-6)
    return [float(strength) * 400 / math.log(10) for strength in strengths]

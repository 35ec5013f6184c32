"""The first release's tables of games and its ratings, for ``base/old_names.py``.

Nothing else imports this.
"""

import math
from collections.abc import Sequence
from typing import Protocol

from entrant.arena.elo import elo_of
from entrant.arena.games import Replay, record_suffixes
from entrant.base import registry

GAMES = {game: f"entrant.arena.{game}.replay" for game in reversed(list(registry.GAMES.built_in))}
CHECKS = {game: f"entrant.arena.{game}.checks" for game in registry.GAMES.built_in}
RECORD_SUFFIXES = record_suffixes()
PRIOR_WINS = 0.01  # between every two players, so that an unbeaten one has a finite rating
_MAX_STEPS = 10_000
_TOLERANCE = 1e-6


class Replayer(Protocol):
    def replay_file(self, path: str) -> list[Replay]: ...


def ratings(wins: Sequence[Sequence[float]]) -> list[float]:
    """Fit Bradley-Terry ratings in Elo, with a mean of 0. A draw is half a win each way."""
    if len(wins) == 2:  # the closed form spares loading numpy
        lead = elo_of((wins[0][1] + PRIOR_WINS) / (wins[0][1] + wins[1][0] + 2 * PRIOR_WINS))
        return [lead / 2, -lead / 2]
    import numpy as np

    # Iterative Luce spectral ranking (Maystre and Grossglauser, 2015): the strengths are the
    # stationary distribution of a Markov chain that steps from losers to winners.
    count = len(wins)
    losses = np.transpose(wins) + PRIOR_WINS * (1 - np.eye(count))
    logs = np.zeros(count)
    for step in range(_MAX_STEPS):
        strengths = np.exp(logs)
        rates = losses / (strengths + strengths[:, None])
        balance = (rates - np.diag(rates.sum(axis=1))).T
        stationary = np.append(np.linalg.solve(balance[:-1, :-1], -balance[:-1, -1]), 1)
        before, logs = logs, np.log(stationary) - np.log(stationary).mean()
        if step and np.abs(logs - before).mean() <= _TOLERANCE:
            break
    return [float(log) * 400 / math.log(10) for log in logs]

"""Fits the Bradley-Terry model with Jeffreys' prior, and gives its cluster-robust covariance.

Strengths are natural logarithms of odds. Information is in the same units: an even game has 1/4.
"""

from collections import defaultdict
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entrant.arena.comparisons import Comparisons, Meetings
from entrant.arena.shrinkage import Shrinkage, rivals

Floats = NDArray[np.floating[Any]]

_MAX_STEPS = 200
_LONGEST_STEP = 2.0
_TOLERANCE = 1e-4


class _Lineups:
    """The line-ups that have one number of meetings, a row for each."""

    def __init__(self, meetings: list[Meetings], comparisons: Comparisons) -> None:
        size, flat = len(meetings[0]), chain.from_iterable
        pairs = np.fromiter(flat(flat(meetings)), float).reshape(-1, size, 3)
        sums = np.fromiter(flat(map(comparisons.__getitem__, meetings)), float)
        sums = sums.reshape(len(meetings), -1)
        self.first, self.second = pairs[..., 0].astype(int), pairs[..., 1].astype(int)
        self.games, self.groups, self.wins = pairs[..., 2], sums[:, :1], sums[:, 1 : 1 + size]
        self.products = sums[:, 1 + size :].reshape(-1, size, size)
        self.rivals = rivals(size)

    def by_pair(self, values: Floats, players: int) -> Floats:
        """Sum a value of each meeting into the upper half of a table of players."""
        return _table(self.first, self.second, values, players)

    def residual_products(self, chances: Floats) -> Floats:
        """Sum, over a line-up's groups, the products of the wins beyond those expected."""
        expected = self.games * chances[self.first, self.second]
        mixed = (self.wins - self.groups * expected / 2)[:, :, None] * expected[:, None, :]
        return np.asarray(self.products - mixed - mixed.transpose(0, 2, 1))

    def by_player(self, products: Floats, players: int) -> Floats:
        """Turn products for each two meetings into products for each two players."""
        sides = ((self.first, 1), (self.second, -1))
        tables = (
            sign * other * _table(rows[:, :, None], columns[:, None, :], products, players)
            for rows, sign in sides
            for columns, other in sides
        )
        return sum(tables, np.zeros((players, players)))


def fit(comparisons: Comparisons, islands: list[list[int]]) -> tuple[Floats, Floats]:
    """Return the strengths, whose mean on each island is 0, and their covariance.

    The covariance is a sandwich, with each group as a cluster. Few groups say little about their
    own variance, so a player's is shrunk towards the model's times the dispersion of the whole
    field, and that dispersion towards 1.
    """
    players = sum(map(len, islands))
    means = np.zeros((players, players))
    for island in islands:
        means[np.ix_(island, island)] = 1 / len(island)
    by_size = defaultdict(list)
    for meetings in comparisons:
        by_size[len(meetings)].append(meetings)
    kinds = [_Lineups(each, comparisons) for each in by_size.values()]
    wins = np.zeros_like(means)
    for kind in kinds:
        wins += kind.by_pair(kind.wins, players)
        wins += kind.by_pair(kind.groups * kind.games - kind.wins, players).T
    strengths, prior_games = _firth(wins, means)

    chances = _chances(strengths)
    variances = chances * chances.T
    information = _laplacian((wins + wins.T + prior_games) * variances)
    bread = np.linalg.inv(information + means) - means
    shrinkage = Shrinkage(comparisons)
    trust = information.diagonal() / (information.diagonal() + shrinkage.own_doubt)
    # The prior's virtual games add to the residuals, or a clean sweep would seem certain.
    surprises = prior_games * (chances - chances.T) ** 2 / 2
    seen, expected = surprises.sum() / 2, 0.0
    meat = _laplacian(surprises * np.minimum.outer(trust, trust))
    modelled, gaps = np.zeros_like(means), _gap_variances(bread)
    for kind in kinds:
        pairs, residuals = (kind.first, kind.second), kind.residual_products(chances)
        each = kind.games * variances[pairs]
        free = 1 - (each * gaps[pairs]).sum(axis=1, keepdims=True) / kind.rivals  # 1 - leverage
        share = np.minimum(trust[kind.first], trust[kind.second]).min(axis=1, keepdims=True)
        seen += kind.by_player(residuals, players).trace() / 2
        expected += (kind.groups * each * free).sum()
        meat += kind.by_player(share[:, :, None] * residuals, players)
        modelled += kind.by_pair(kind.groups * each * (1 - share * free), players)
    meat += shrinkage.dispersion(seen, expected) * _laplacian(modelled + modelled.T)
    return strengths, shrinkage.widening(expected) * bread @ meat @ bread


def _firth(wins: Floats, means: Floats) -> tuple[Floats, Floats]:
    """Return the strengths by Firth's method, and the level games that it adds to each pair.

    They are the pair's leverage: one in all for each player but the first.
    """
    games, strengths = wins + wins.T, np.zeros(len(wins))
    for _ in range(_MAX_STEPS):
        chances = _chances(strengths)
        variances = chances * chances.T
        weights = games * variances
        added = weights * _gap_variances(np.linalg.inv(_laplacian(weights) + means))
        slope = (wins + added / 2 - (games + added) * chances).sum(axis=1)
        step = np.linalg.solve(_laplacian(weights + added * variances) + means, slope)
        longest = np.abs(step).max()
        strengths += step / max(1, longest / _LONGEST_STEP)
        if longest < _TOLERANCE:
            break
    return strengths, added


def _chances(strengths: Floats) -> Floats:
    """Return the expected score of each row against each column."""
    return np.asarray((1 + np.tanh((strengths[:, None] - strengths) / 2)) / 2)


def _laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def _gap_variances(covariance: Floats) -> Floats:
    own = covariance.diagonal()
    return own[:, None] + own - 2 * covariance


def _table(rows: NDArray[np.int_], columns: NDArray[np.int_], values: Floats, size: int) -> Floats:
    sums = np.bincount((rows * size + columns).ravel(), values.ravel(), size * size)
    return sums.astype(float, copy=False).reshape(size, size)

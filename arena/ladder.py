"""The ladder: a schedule that picks each group by what it should teach about the ratings.

This is greedy sequential design. An open group is A-optimal: it most lowers the sum of the ratings'
variances. A newcomer's group is c-optimal: it most lowers the newcomer's own, for which its rivals
must be both near it and well known.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.arena.ratings import ELO_PER_LOGIT
from entrant.arena.schedule import LADDER, Fixture, Setups, Stage
from entrant.arena.seating import Lineup, Neighbours, orders, rotations
from entrant.arena.standings import Standings

REFIT_GROWTH = 1 / 8  # the ratings are fitted anew when a stage's games have grown by this share
# Open groups are picked as if rating gaps were this share of what they seem. Otherwise a gap that
# luck has widened is never played again, and the whole scale stretches.
TEMPER = 0.5
UNKNOWN_ELO = 400.0  # the deviation of a rating of which the games say nothing
_TIE_BREAK = 1e-6


class _Slot(NamedTuple):
    """Describes one group of games before its players are picked.

    The place of a group in the run. Results never change it, so a resumed run has the same.
    """

    numbers: range  # of its games; fewer than its seats only where the run's total cuts it short
    seats: int
    setup: str
    players: int  # how many the run had by then
    newcomer: int | None  # who must play in it
    since: int  # the games before the latest players joined


def ladder_groups(
    standings: Standings,
    setups: Mapping[int, Setups],
    used: int = 0,
    neighbours: Neighbours | None = None,
) -> Iterator[list[Fixture]]:
    """Yield every group of a run's ladder, picking those of which no game has been played.

    ``setups`` has an item for each number of seats. ``used`` counts those that the run played
    before it became a ladder, and ``neighbours`` says how it sat then. Draw a group only when a
    worker is free for it.
    """
    neighbours, design = neighbours or Neighbours(), _Design(standings)
    alone: Counter[int] = Counter()  # how often each has met copies of one rival
    fitted_for, refit_at = None, 0
    for slot in _slots(standings.terms.stages(), setups, used):
        first, is_open = slot.numbers.start, slot.newcomer is None
        if (lineup := standings.lineup_of(first)) is None:
            if standings.games >= refit_at or fitted_for != (slot.since, is_open):
                design.refit([elo * (TEMPER if is_open else 1) for elo in standings.ratings().elo])
                fitted_for = slot.since, is_open
                refit_at = standings.games + 1 + int(REFIT_GROWTH * (first - slot.since))
            players = design.pick(slot, Random(f"{first} {slot.setup}"))
            if len(players) < slot.seats:
                one, other = sorted(players, key=alone.__getitem__)
                players = (one, *[other] * (slot.seats - 1))
            design.add(lineup := neighbours.rarest(orders(players)))
        neighbours.add(lineup)
        alone[lineup[0]] += len(set(lineup)) < len(lineup)
        games = zip(slot.numbers, rotations(lineup), strict=False)
        yield [Fixture(number, first, slot.setup, each) for number, each in games]


def _slots(stages: Sequence[Stage], setups: Mapping[int, Setups], used: int) -> Iterator[_Slot]:
    """Give each number of seats as many games as each other, and each group a setup of its own."""
    fresh = {seats: islice(deal(), used, None) for seats, deal in setups.items()}
    games = dict.fromkeys(sorted(setups, reverse=True), 0)
    number, since, known = 1, 0, stages[0].players
    for index, stage in enumerate(stages):
        newcomers, known = range(known, stage.players), stage.players
        if stage.schedule != LADDER:
            number = stage.games + 1
            continue
        since = number - 1 if newcomers else since
        # A group that this stage's total cuts short is finished later, unless players join first.
        end = max(later.games for later in stages[index:] if later.players == stage.players)
        again = {seats: deal() for seats, deal in setups.items()} if newcomers else {}
        turns: Counter[int] = Counter()
        while number <= stage.games:
            fitting = [seats for seats in games if number + seats - 1 <= stage.games]
            seats = min(fitting or [min(games)], key=games.__getitem__)
            setup, newcomer = next(fresh[seats]), None
            if newcomers:  # who play the setups that the others began with
                setup, newcomer = next(again[seats]), newcomers[turns[seats] % len(newcomers)]
            numbers = range(number, min(number + seats, end + 1))
            yield _Slot(numbers, seats, setup, stage.players, newcomer, since)
            number = numbers.stop
            games[seats] += seats
            turns[seats] += 1


class _Design:
    """Tracks the covariance that the ratings will have once all groups dealt so far are played."""

    def __init__(self, standings: Standings) -> None:
        worth = fmean(map(_worth, standings.terms.seat_counts()))
        self._games = np.array(standings.scoreboard.crosstable).sum(axis=2) * worth
        self._information = self._covariance = np.zeros_like(self._games)

    def refit(self, elo: Sequence[float]) -> None:
        strengths, players = np.array(elo) / ELO_PER_LOGIT, len(elo)
        # The Fisher information of one game between each two.
        self._information = (1 - np.tanh((strengths[:, None] - strengths) / 2) ** 2) / 4
        weights, prior = self._games * self._information, (ELO_PER_LOGIT / UNKNOWN_ELO) ** 2
        precision = np.diag(weights.sum(axis=1) + prior) - weights
        self._covariance = np.linalg.inv(precision) - 1 / (players * prior)  # about their mean

    def add(self, lineup: Lineup) -> None:
        """Count a group's information, which needs no results, as a Kalman filter would."""
        games = len(lineup) * _worth(len(lineup))
        for a, b in combinations(lineup, 2):
            if a != b:
                self._games[a, b] = self._games[b, a] = self._games[a, b] + games
                gained = games * self._information[a, b]
                moved = self._covariance[a] - self._covariance[b]
                gain = gained / (1 + gained * (moved[a] - moved[b]))
                self._covariance -= np.outer(gain * moved, moved)

    def pick(self, slot: _Slot, random: Random) -> Lineup:
        """Return a player for each seat, or only two if there are too few for that."""
        covariance = self._covariance[: slot.players, : slot.players]
        gained = self._information[: slot.players, : slot.players] * slot.seats * _worth(slot.seats)
        aims = covariance if slot.newcomer is None else covariance[[slot.newcomer]]
        # For each pair, how much a game between them would reduce the variance of the target
        # ratings.
        lessons = gained * _gaps(aims.T @ aims) / (1 + gained * _gaps(covariance))
        luck = np.array([1 + _TIE_BREAK * random.random() for _ in covariance])
        if slot.newcomer is None:
            seated = [int((lessons.max(axis=1) * luck).argmax())]
        else:
            seated = [slot.newcomer]
        while len(seated) < (slot.seats if slot.players >= slot.seats else 2):
            worth = luck * lessons[seated].sum(axis=0)
            worth[seated] = -1
            seated.append(int(worth.argmax()))
        return tuple(seated)


def _gaps(products: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turn the inner products of some vectors into their squared distances."""
    own = products.diagonal()
    return own[:, None] + own - 2 * products


def _worth(seats: int) -> float:
    """Return how many independent two-player games one game is worth to each pair in it."""
    return 3 / (seats + 1)

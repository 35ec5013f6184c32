"""The ladder: a schedule that picks each group by what it should teach about the ratings.

This is greedy sequential design. An open group is D-optimal: it has the players about whose
differences a game tells most. A newcomer's group is c-optimal: it most narrows the newcomer's own
interval, for which its rivals must be both near it and well known.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

import numpy as np

from entrant.arena.ratings import ELO_PER_LOGIT, Ratings
from entrant.arena.schedule import LADDER, Fixture, Setups, Stage
from entrant.arena.seating import Lineup, Neighbours, orders, rotations
from entrant.arena.standings import Standings

REFIT_GROWTH = 1 / 8  # the ratings are fitted anew when a stage's games have grown by this share
_TIE_BREAK = 1e-6


class _Slot(NamedTuple):
    """The place of a group in the run. Results never change it, so a resumed run has the same."""

    numbers: range  # of its games; fewer than its seats only where the run's total cuts it short
    seats: int
    setup: str
    players: int  # how many the run had by then
    newcomer: int | None  # who must play in it
    since: int  # the games before the latest players joined


def ladder_groups(
    standings: Standings, setups: Mapping[int, Setups], used: int = 0
) -> Iterator[list[Fixture]]:
    """Yield every group of a run's ladder, picking those of which no game has been played.

    ``setups`` has an item for each number of seats, and ``used`` counts those that the run played
    before it became a ladder. Draw a group only when a worker is free for it.
    """
    neighbours, belief, refit_at = Neighbours(), None, 0
    alone: Counter[int] = Counter()  # how often each has met copies of one rival
    unfinished: dict[int, list[Fixture]] = {}
    stage = None
    for slot in _slots(standings.terms.stages(), setups, used):
        first = slot.numbers.start
        if (lineup := standings.lineup_of(first)) is None:
            unfinished = {n: g for n, g in unfinished.items() if not all(map(standings.has, g))}
            if belief is None or standings.games >= refit_at or slot.since != stage:
                belief, stage = _Belief(standings.ratings()), slot.since
                refit_at = standings.games + 1 + int(REFIT_GROWTH * (first - slot.since))
                for group in unfinished.values():
                    belief.expect(group[0].players)
            players = belief.pick(slot, Random(f"{first} {slot.setup}"))
            if len(players) < slot.seats:
                one, other = sorted(players, key=alone.__getitem__)
                players = (one, *[other] * (slot.seats - 1))
            lineup = neighbours.rarest(orders(players))
            belief.expect(lineup)
        neighbours.add(lineup)
        alone[lineup[0]] += 1
        games = zip(slot.numbers, rotations(lineup), strict=False)
        group = [Fixture(number, first, slot.setup, each) for number, each in games]
        if not all(map(standings.has, group)):
            unfinished[first] = group
        yield group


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


class _Belief:
    """The ratings as a normal distribution, which narrows with each group that is dealt."""

    def __init__(self, ratings: Ratings) -> None:
        strengths = np.array(ratings.elo) / ELO_PER_LOGIT
        centred = np.eye(len(strengths)) - 1 / len(strengths)
        self._covariance = centred @ ratings.full_covariance() @ centred / ELO_PER_LOGIT**2
        # The Fisher information of one game between each two.
        self._information = (1 - np.tanh((strengths[:, None] - strengths) / 2) ** 2) / 4

    def expect(self, lineup: Lineup) -> None:
        """Count a group's information before its results are known, as a Kalman filter would."""
        for a, b in combinations(lineup, 2):
            gained = self._information[a, b] * _games_worth(len(lineup))
            moved = self._covariance[a] - self._covariance[b]
            gain = gained / (1 + gained * (moved[a] - moved[b]))
            self._covariance -= np.outer(gain * moved, moved)

    def pick(self, slot: _Slot, random: Random) -> Lineup:
        """Return a player for each seat, or only two if there are too few for that."""
        covariance = self._covariance[: slot.players, : slot.players]
        gained = self._information[: slot.players, : slot.players] * _games_worth(slot.seats)
        own = covariance.diagonal()
        lessons = gained * np.maximum(own[:, None] + own - 2 * covariance, 0)
        luck = np.array([1 + _TIE_BREAK * random.random() for _ in own])
        if (newcomer := slot.newcomer) is None:
            seated = [int(((lessons * luck).max(axis=1) * luck).argmax())]
        else:
            seated = [newcomer]
            narrowing = (own[newcomer] - covariance[newcomer]) ** 2 * gained[newcomer]
            narrowing /= 1 + lessons[newcomer]
        while len(seated) < (slot.seats if slot.players >= slot.seats else 2):
            worth = luck * (lessons[seated].sum(axis=0) if newcomer is None else narrowing)
            worth[seated] = -1
            seated.append(int(worth.argmax()))
        return tuple(seated)


def _games_worth(seats: int) -> float:
    """Return how many separate games a group is worth to each two players in it."""
    return seats * 3 / (seats + 1)

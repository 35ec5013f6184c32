"""Deals the rounds of a round robin or a gauntlet, as the run gains games and players.

In a round every pairing plays one group, on that round's setup. Stored runs are resumed by what
is dealt here, so it must never change.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, cycle

from entrant.arena.schedule import Fixture, Setups, Stage, fair_pairings, lineups
from entrant.arena.seating import Lineup, balanced_lineups, orders, rotations


class _Cohort:
    """The pairings that entered the run together, and how far they have come."""

    def __init__(self, pairings: Sequence[Lineup], balanced: bool, setups: Iterator[str]) -> None:
        self.has_copies = len(set(pairings[0])) < len(pairings[0])
        self._round_games = len(pairings) * len(pairings[0])
        self.balanced = balanced  # which takes effect at the next round
        self._rotating, self._even = cycle(pairings), balanced_lineups(pairings)
        self._lineups: Iterator[Lineup] = self._rotating
        self._setups = setups
        self._games, self._group, self._setup = 0, 0, ""
        self._owed: list[Lineup] = []  # the rest of a group that the run's total cut short

    @property
    def rounds(self) -> Fraction:
        return Fraction(self._games, self._round_games)

    def deal(self, first: int, most: int) -> list[Fixture]:
        """Return up to ``most`` games of one group, numbered from ``first``."""
        if self._games % self._round_games == 0:
            self._setup = next(self._setups)
            self._lineups = self._even if self.balanced else self._rotating
        if not self._owed:
            self._group, self._owed = first, rotations(next(self._lineups))
        games, self._owed = self._owed[:most], self._owed[most:]
        self._games += len(games)
        return [Fixture(n, self._group, self._setup, each) for n, each in enumerate(games, first)]


class Rounds:
    """Deals the games of a round robin or a gauntlet, a round at a time.

    Without ``balanced``, the first stage's line-ups only rotate, as in the first release.
    """

    def __init__(self, seats: int, balanced: bool, setups: Setups) -> None:
        self._seats, self._balanced, self._setups = seats, balanced, setups
        self._cohorts: list[_Cohort] = []  # the latest first
        self._players = self._games = 0

    @property
    def dealt(self) -> Fraction:
        """How many rounds the pairings that have come furthest have had."""
        return max((cohort.rounds for cohort in self._cohorts), default=Fraction(0))

    def deal(self, stage: Stage) -> Iterator[list[Fixture]]:
        """Yield the groups of the run's next stage. Its newcomers catch up before others go on."""
        for cohort in self._cohorts:
            cohort.balanced = True
        joining = stage.players > self._players
        if joining:
            self._admit(stage)
        while self._games < stage.games:
            cohort = self._cohorts[0]
            if len(self._cohorts) > 1:
                cohort = min(self._cohorts, key=lambda c: c.rounds // 1 if joining else c.rounds)
            group = cohort.deal(self._games + 1, stage.games - self._games)
            self._games += len(group)
            yield group

    def _admit(self, stage: Stage) -> None:
        if stage.players >= self._seats:  # so copies need no longer fill the seats
            self._cohorts = [cohort for cohort in self._cohorts if not cohort.has_copies]
        balanced = self._balanced or self._players > 0
        pairings = self._new_pairings(stage.schedule, stage.players, balanced)
        self._cohorts.insert(0, _Cohort(pairings, balanced, self._setups()))
        self._players = stage.players

    def _new_pairings(self, schedule: str, players: int, balanced: bool) -> list[Lineup]:
        pairings = (fair_pairings if balanced else lineups)(schedule, players, self._seats)
        return [pairing for pairing in pairings if max(pairing) >= self._players]

    def games_to_catch_up(self, schedule: str, players: int) -> int:
        """Count the games in which newcomers would play as many rounds as have been dealt."""
        pairings = self._new_pairings(schedule, players, balanced=True)
        rounds = self.dealt
        if self._players < self._seats:
            rounds = max(rounds, Fraction(len(orders(pairings[0]))))
        if rounds > 1 or self._seats <= 2:
            rounds = Fraction(math.ceil(rounds))
        return math.ceil(rounds * len(pairings)) * self._seats


def games_for_newcomers(stages: Sequence[Stage], seats: int, balanced: bool, players: int) -> int:
    """Count the games that a run needs when it has grown to so many players."""
    rounds = Rounds(seats, balanced, lambda: map(str, count()))
    for stage in stages:
        for _ in rounds.deal(stage):
            pass
    return rounds.games_to_catch_up(stages[-1].schedule, players)

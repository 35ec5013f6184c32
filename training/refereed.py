"""Plays a tuner's trials between player processes: one setup, from every seat."""

from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any

from entrant.arena.players import Player
from entrant.arena.referee import Referee
from entrant.arena.schedule import fixtures
from entrant.arena.seating import orders
from entrant.arena.worker import GameBatch, play_batch
from entrant.base.errors import InputError
from entrant.training.spsa import TrialMaker, TrialResult, Values


def refereed(referee: Referee[Any], player_with: Callable[[Values], Player]) -> TrialMaker:
    if referee.seats < 2:
        raise InputError("a player is tuned against itself, which takes at least 2 seats")
    # By turns, so that with four seats a side has its own copy in each place equally often.
    lineups = orders(tuple(seat % 2 for seat in range(referee.seats)))

    def make_trial(
        number: int, setup: str, plus: Values, minus: Values
    ) -> Callable[[], TrialResult]:
        lineup = lineups[number % len(lineups)]
        games = list(fixtures([lineup], [setup], len(lineup), first=number))
        players = {0: player_with(plus), 1: player_with(minus)}
        return partial(_play_trial, GameBatch(referee, players, games, keep=False))

    return make_trial


def _play_trial(batch: GameBatch) -> TrialResult:
    outcomes = play_batch(batch)
    points: tuple[list[float], list[float]] = [], []
    faults = []
    for fixture, outcome in zip(batch.fixtures, outcomes, strict=True):
        for side, earned in zip(fixture.players, outcome.points, strict=True):
            points[side].append(earned)
        for seat in outcome.forfeits:
            faults += [f"  {line}" for line in [outcome.reason, *outcome.stderr_tail(seat)]]
    void = outcomes[-1].reason if all(outcome.forfeits for outcome in outcomes) else None
    return TrialResult(fmean(points[0]) - fmean(points[1]), tuple(faults), void)

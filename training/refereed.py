"""Plays a tuner's trials between player processes. A trial plays one setup."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from entrant.arena.fallbacks import account_of, moves_in, stop_for
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Referee
from entrant.arena.schedule import Fixture, fixtures
from entrant.arena.seating import orders
from entrant.arena.voids import referee_error
from entrant.arena.worker import GameBatch, play_batch
from entrant.base.errors import InputError
from entrant.training.rivals import rivals_for, seat_for
from entrant.training.spsa import TrialMaker, TrialResult, Values


def refereed(referee: Referee[Any], player_with: Callable[[Values], Player]) -> TrialMaker:
    if referee.seats < 2:
        raise InputError("a player is tuned against itself, which takes at least 2 seats")
    # Trials take these in turn, so that with four seats every arrangement comes equally often.
    lineups = orders(tuple(seat % 2 for seat in range(referee.seats)))

    def make_trial(
        number: int, setup: str, plus: Values, minus: Values
    ) -> Callable[[], TrialResult]:
        lineup = lineups[number % len(lineups)]
        games = list(fixtures([lineup], [setup], len(lineup), first=number))
        players = {0: player_with(plus), 1: player_with(minus)}
        return partial(_play_trial, GameBatch(referee, players, games, keep=False))

    return make_trial


def against_pool(
    referee: Referee[Any], player_with: Callable[[Values], Player], pool: Sequence[Player]
) -> TrialMaker:
    """Make trials in which each perturbation plays the same rivals, from the same seat."""

    def make_trial(
        number: int, setup: str, plus: Values, minus: Values
    ) -> Callable[[], TrialResult]:
        rivals = rivals_for(number, referee.seats, range(2, 2 + len(pool)))
        seat = seat_for(number, referee.seats, pool)
        games = [
            Fixture(number + side, number, setup, (*rivals[:seat], side, *rivals[seat:]))
            for side in (0, 1)
        ]
        players = {0: player_with(plus), 1: player_with(minus)}
        players |= {rival: pool[rival - 2] for rival in rivals}
        return partial(_play_trial, GameBatch(referee, players, games, keep=False), seat)

    return make_trial


def _play_trial(batch: GameBatch, shared_seat: int | None = None) -> TrialResult:
    """Play the games. Against a pool, the perturbations take turns in ``shared_seat``."""
    outcomes = play_batch(batch)
    # One void game voids the trial, since the other games alone would favour one side's seats.
    for outcome in (each for each in outcomes if each.void):
        lines = (f"  void: {outcome.reason}", *(f"  referee: {s}" for s in outcome.referee_said))
        error = referee_error("one iteration after another", outcome)
        return TrialResult(0.0, lines, outcome.reason, error)
    points: dict[int, list[float]] = {side: [] for side in batch.players}
    faults = _lateness(batch, outcomes)
    for fixture, outcome in zip(batch.fixtures, outcomes, strict=True):
        for side, earned in zip(fixture.players, outcome.points, strict=True):
            points[side].append(earned)
        for seat in outcome.forfeits:
            lines = (outcome.reason, *outcome.stderr_tail(seat), *outcome.referee_said)
            faults += [f"  {line}" for line in lines]
    void = outcomes[-1].reason if all(outcome.forfeits for outcome in outcomes) else None
    lead = fmean(points[0]) - fmean(points[1])
    if shared_seat is not None and not (lead or void):
        lead = _margin(outcomes[0], shared_seat) - _margin(outcomes[1], shared_seat)
    return TrialResult(lead, tuple(faults), void)


def _margin(outcome: Outcome, seat: int) -> float:
    """Return a seat's lead in score over the best other, from -1 to 1. Without scores it is 0."""
    if not outcome.scores or outcome.forfeits:
        return 0.0
    others = list(outcome.scores)
    own, best = others.pop(seat), max(others)
    if (own > best) != (outcome.points[seat] == 1):  # in this game, a higher score is not better
        return 0.0
    return (own - best) / (abs(own) + abs(best) or 1)


def _lateness(batch: GameBatch, outcomes: list[Outcome]) -> list[str]:
    """Raise an error if a bot failed. Return warnings for late moves that may not be its fault.

    A late move gets only a warning if the bot is built in, or if another game had no fallback.
    """
    lines = []
    for fixture, outcome in zip(batch.fixtures, outcomes, strict=True):
        for seat, side in enumerate(fixture.players):
            player, failures = batch.players[side], outcome.fallbacks.get(seat, [])
            always = player.parameters is not None and all(each.fallbacks for each in outcomes)
            for failure in sorted(failures, key=lambda failure: failure.late)[:1]:
                if always or not failure.late:
                    raise stop_for(failure, player.name, "tuning would measure its fallbacks")
                count = f"fallback moves: {moves_in(failures)}"
                lines.append(f"  warning: {player.name} {account_of(failure)}; {count}")
            if not failures and outcome.warned(seat):
                lines += [f"  warning: {player.name}: {line}" for line in outcome.stderr_tail(seat)]
    return lines

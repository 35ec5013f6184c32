"""Tunes numbers by SPSA (Spall, 1992): two mirror images of them play, and the winner pulls."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from entrant.arena.executors import Pool
from entrant.arena.journal import Journal
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Referee
from entrant.arena.schedule import fixtures
from entrant.arena.table import Sitting, play_sitting
from entrant.base.errors import InputError
from entrant.training.parameters import Parameter

# Spall's exponents for the decay of the gain and of the steps, and his damping of early gains.
GAIN_DECAY, STEP_DECAY, DAMPING = 0.602, 0.101, 0.1
HOPELESS_GROUPS = 5  # with a forfeit in every game

Values = dict[str, float]


class Tuning(NamedTuple):
    parameters: Mapping[str, Parameter]
    player_with: Callable[[Values], Player]
    referee: Referee[Any]
    setups: Iterator[str]
    iterations: int  # each is one setup, played from every seat
    rate: float  # at the end, a clean sweep moves each value by this many of its steps
    seed: int


def tune(
    tuning: Tuning,
    pool: Pool,
    journal: Journal,
    report: Callable[[int, Values, list[Outcome]], None],
) -> Values:
    """Go on from the journal's last entry, and return the values at the end."""
    done, values = _last_state(tuning, journal)
    total, failures = tuning.iterations, 0
    shifts: dict[int, Values] = {}

    def sittings() -> Iterator[Sitting]:
        for number, setup in islice(enumerate(tuning.setups, 1), done, total):
            random, widening = Random(f"{tuning.seed}/{number}"), (total / number) ** STEP_DECAY
            shift = shifts[number] = {
                name: random.choice((-1, 1)) * widening * parameter.step
                for name, parameter in tuning.parameters.items()
            }
            players = {
                side: tuning.player_with(
                    _given(tuning, {n: values[n] + sign * shift[n] for n in shift})
                )
                for side, sign in enumerate((1, -1))
            }
            lineup = tuple(seat % 2 for seat in range(tuning.referee.seats))
            games = list(fixtures([lineup], [setup], len(lineup), first=number))
            yield Sitting(tuning.referee, players, games, keep=False)

    for sitting, outcomes in pool.as_finished(play_sitting, sittings()):
        number = sitting.fixtures[0].number
        gain = tuning.rate * ((1 + DAMPING) * total / (DAMPING * total + number)) ** GAIN_DECAY
        gain *= _lead(sitting, outcomes) / (total / number) ** (2 * STEP_DECAY)
        for name, shift in shifts.pop(number).items():
            values[name] = tuning.parameters[name].clamp(values[name] + gain * shift)
        failures = failures + 1 if all(outcome.forfeits for outcome in outcomes) else 0
        if failures == HOPELESS_GROUPS:
            raise InputError(f"every game is forfeited; the last was a {outcomes[-1].reason}")
        if not failures:  # else it taught nothing, and the next run plays it again
            done += 1
            journal.append({"iteration": done, "values": values})
        report(done, _given(tuning, values), outcomes)
    return _given(tuning, values)


def _given(tuning: Tuning, values: Values) -> Values:
    return {name: tuning.parameters[name].as_given(value) for name, value in values.items()}


def _lead(sitting: Sitting, outcomes: list[Outcome]) -> float:
    """From -1 to 1: how much better the first image scored."""
    points: tuple[list[float], list[float]] = [], []
    for fixture, outcome in zip(sitting.fixtures, outcomes, strict=True):
        for side, earned in zip(fixture.players, outcome.points, strict=True):
            points[side].append(earned)
    return fmean(points[0]) - fmean(points[1])


def _last_state(tuning: Tuning, journal: Journal) -> tuple[int, Values]:
    done, values = 0, {name: parameter.value for name, parameter in tuning.parameters.items()}
    for line, entry in journal.entries():
        try:
            done, values = int(entry["iteration"]), {n: float(entry["values"][n]) for n in values}
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{journal.path}: line {line} has the wrong fields") from None
    return done, values

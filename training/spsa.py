"""Tunes numbers by SPSA (Spall, 1992).

Each iteration perturbs every number up or down at random, plays that perturbation against its
opposite, and moves the numbers toward the winner.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from random import Random
from typing import NamedTuple

from entrant.arena.executors import Pool
from entrant.arena.journal import Journal
from entrant.arena.voids import MAX_SPOILT_GROUPS
from entrant.base.errors import InputError
from entrant.bots.model import Model
from entrant.engines.core.clock import now
from entrant.training.parameters import Parameter

# Spall's exponents for the decay of the gain and of the steps, and his damping of early gains.
GAIN_DECAY, STEP_DECAY, DAMPING = 0.602, 0.101, 0.1
MAX_VOID_TRIALS = 5  # in a row. A trial is void if a game is void, or if all are forfeited

Values = dict[str, float]


class TrialResult(NamedTuple):
    lead: float  # from -1 to 1: how much better the first perturbation did
    faults: tuple[str, ...] = ()  # lines for the user
    void: str | None = None  # why the games taught nothing, if they did not
    error: InputError | None = None  # is raised after too many void trials. None for forfeits


# Makes an iteration's games from its number, its setup and the two perturbations. What it returns
# is pickled to a worker, and called there.
TrialMaker = Callable[[int, str, Values, Values], Callable[[], TrialResult]]


class TuningTarget(NamedTuple):
    """Says which numbers are tuned, how they are tried, and what model the result makes."""

    parameters: Mapping[str, Parameter]
    contest: TrialMaker
    model_with: Callable[[Values], Model] | None = None


class _Trial(NamedTuple):
    number: int
    delta: Values
    play: Callable[[], TrialResult]


class Tuning(NamedTuple):
    parameters: Mapping[str, Parameter]
    contest: TrialMaker
    setups: Iterator[str]
    iterations: int  # each one plays one setup
    rate: float  # in the last iteration, winning every game moves a value by this many steps
    seed: int
    seconds: float = math.inf  # no iteration begins after this time


def tune(
    tuning: Tuning,
    pool: Pool,
    journal: Journal,
    report: Callable[[int, Values, TrialResult], None],
) -> Values:
    """Go on from the journal's last entry, and return the values at the end."""
    ((done, values),) = deque(value_history(tuning, journal), maxlen=1)
    total, failures, until = tuning.iterations, 0, now() + tuning.seconds
    judged = done > 0  # whether the referee has been seen to work
    result = TrialResult(0.0)

    def trials() -> Iterator[_Trial]:
        for number, setup in islice(enumerate(tuning.setups, 1), done, total):
            random, widening = Random(f"{tuning.seed}/{number}"), (total / number) ** STEP_DECAY
            delta = {
                name: random.choice((-1, 1)) * widening * parameter.step
                for name, parameter in tuning.parameters.items()
            }
            plus, minus = (
                _given(tuning, {name: values[name] + sign * delta[name] for name in delta})
                for sign in (1, -1)
            )
            yield _Trial(number, delta, tuning.contest(number, setup, plus, minus))
            if now() > until:
                return

    for (number, delta, _), result in pool.as_finished(_play, trials(), ahead=1):
        gain = tuning.rate * ((1 + DAMPING) * total / (DAMPING * total + number)) ** GAIN_DECAY
        gain *= result.lead / (total / number) ** (2 * STEP_DECAY)
        for name, step in delta.items():
            values[name] = tuning.parameters[name].clamp(values[name] + gain * step)
        failures = failures + 1 if result.void else 0
        judged = judged or not result.error
        if failures >= (MAX_SPOILT_GROUPS if judged and result.error else MAX_VOID_TRIALS):
            raise result.error or InputError(
                f"every game is forfeited; the last was a {result.void}"
            )
        if not failures:  # a void trial is not recorded, so the next run plays it again
            done += 1
            journal.append({"iteration": done, "values": values})
        report(done, _given(tuning, values), result)
    if result.error and not judged:
        raise result.error
    return _given(tuning, values)


def _play(trial: _Trial) -> TrialResult:
    return trial.play()


def _given(tuning: Tuning, values: Values) -> Values:
    return {name: tuning.parameters[name].as_given(value) for name, value in values.items()}


def value_history(tuning: Tuning, journal: Journal) -> Iterator[tuple[int, Values]]:
    """Yield the values at the start, and after each iteration so far."""
    values = {name: parameter.value for name, parameter in tuning.parameters.items()}
    yield 0, values
    for line, entry in journal.entries():
        try:
            done, values = int(entry["iteration"]), {n: float(entry["values"][n]) for n in values}
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{journal.path}: line {line} has the wrong fields") from None
        yield done, values

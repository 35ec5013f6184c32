"""Tunes numbers by SPSA (Spall, 1992): two mirror images of them play, and the winner pulls."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from random import Random
from typing import NamedTuple

from entrant.arena.executors import Pool
from entrant.arena.journal import Journal
from entrant.base.errors import InputError
from entrant.bots.model import Model
from entrant.engines.core.clock import now
from entrant.training.parameters import Parameter

# Spall's exponents for the decay of the gain and of the steps, and his damping of early gains.
GAIN_DECAY, STEP_DECAY, DAMPING = 0.602, 0.101, 0.1
HOPELESS_GROUPS = 5  # with a forfeit in every game

Values = dict[str, float]


class Verdict(NamedTuple):
    lead: float  # from -1 to 1: how much better the first image did
    faults: tuple[str, ...] = ()  # lines for the user
    void: str | None = None  # why the games taught nothing, if they did not


# Given an iteration's number, its setup and the two images. The result is pickled to a worker.
Contest = Callable[[int, str, Values, Values], Callable[[], Verdict]]


class Subject(NamedTuple):
    """What is tuned, how it plays, and the model that the result makes."""

    parameters: Mapping[str, Parameter]
    contest: Contest
    model_with: Callable[[Values], Model] | None = None


class _Trial(NamedTuple):
    number: int
    shift: Values
    play: Callable[[], Verdict]


class Tuning(NamedTuple):
    parameters: Mapping[str, Parameter]
    contest: Contest
    setups: Iterator[str]
    iterations: int  # each is one setup
    rate: float  # at the end, a clean sweep moves each value by this many of its steps
    seed: int
    seconds: float = math.inf  # after which no more iterations begin


def tune(
    tuning: Tuning,
    pool: Pool,
    journal: Journal,
    report: Callable[[int, Values, Verdict], None],
) -> Values:
    """Go on from the journal's last entry, and return the values at the end."""
    ((done, values),) = deque(course_of(tuning, journal), maxlen=1)
    total, failures, until = tuning.iterations, 0, now() + tuning.seconds

    def trials() -> Iterator[_Trial]:
        for number, setup in islice(enumerate(tuning.setups, 1), done, total):
            random, widening = Random(f"{tuning.seed}/{number}"), (total / number) ** STEP_DECAY
            shift = {
                name: random.choice((-1, 1)) * widening * parameter.step
                for name, parameter in tuning.parameters.items()
            }
            plus, minus = (
                _given(tuning, {name: values[name] + sign * shift[name] for name in shift})
                for sign in (1, -1)
            )
            yield _Trial(number, shift, tuning.contest(number, setup, plus, minus))
            if now() > until:
                return

    for (number, shift, _), verdict in pool.as_finished(_play, trials(), ahead=1):
        gain = tuning.rate * ((1 + DAMPING) * total / (DAMPING * total + number)) ** GAIN_DECAY
        gain *= verdict.lead / (total / number) ** (2 * STEP_DECAY)
        for name, step in shift.items():
            values[name] = tuning.parameters[name].clamp(values[name] + gain * step)
        failures = failures + 1 if verdict.void else 0
        if failures == HOPELESS_GROUPS:
            raise InputError(f"every game is forfeited; the last was a {verdict.void}")
        if not failures:  # else it taught nothing, and the next run plays it again
            done += 1
            journal.append({"iteration": done, "values": values})
        report(done, _given(tuning, values), verdict)
    return _given(tuning, values)


def _play(trial: _Trial) -> Verdict:
    return trial.play()


def _given(tuning: Tuning, values: Values) -> Values:
    return {name: tuning.parameters[name].as_given(value) for name, value in values.items()}


def course_of(tuning: Tuning, journal: Journal) -> Iterator[tuple[int, Values]]:
    """The values at the start, and after each iteration so far."""
    values = {name: parameter.value for name, parameter in tuning.parameters.items()}
    yield 0, values
    for line, entry in journal.entries():
        try:
            done, values = int(entry["iteration"]), {n: float(entry["values"][n]) for n in values}
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{journal.path}: line {line} has the wrong fields") from None
        yield done, values

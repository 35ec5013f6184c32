"""Plays an episode's actions again in its environment, and finds where the two part.

Some environments draw from a global generator, whose seed a download does not hold. A step that
draws is then played again and again, and the fields that vary are taken from the record.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from entrant.arena.differences import compare
from entrant.arena.kaggle import environment
from entrant.base.errors import InputError
from entrant.protocol.kaggle.episodes import (
    ACTIVE,
    ERROR,
    FAILURES,
    INVALID,
    OVERAGE,
    TIMEOUT,
    Json,
    plain,
)
from entrant.protocol.kaggle.package import package
from entrant.protocol.notes import NOTES_KEY

# Tries to see whether a field is random; one that varies 1% of the time almost surely shows.
_TRIES = 2000
_FIRST_TRIES = 20  # a new game costs more, and its chances are not so small
_REPEATED_STEPS = 500  # in all, to see whether a difference comes every time
_OWN = ("action", "status", "reward")

Fields = dict[tuple[int, str, bool], Any]  # by seat, name, and whether it is of the observation


class Verdict(NamedTuple):
    difference: str | None = None
    chance_steps: int = 0  # on which some field could only be taken from the record


def verify(episode: Json) -> Verdict:
    """Run an episode again and compare. Raises InputError if the environment cannot repeat it."""
    with environment.refereeing():
        first = _Rerun(episode, 1)
        verdict = first.verdict()
        # A difference is the record's fault only if the environment would always make it.
        repeats = min(max(_REPEATED_STEPS // first.played, 1), _FIRST_TRIES)
        for repeat in range(1, repeats + 1) if verdict.difference else ():
            if not _Rerun(episode, 1 + repeat * _TRIES).repeats(first):
                raise InputError(f"{episode['name']} draws random numbers that no record holds")
    return verdict


def recorded_seed(episode: Json) -> int | None:
    settings = episode["configuration"]
    found = (episode.get("info") or {}).get("seed"), *map(settings.get, environment.SEED_KEYS)
    return next((each for each in found if isinstance(each, int)), None)


class _Rerun:
    def __init__(self, episode: Json, guess: int) -> None:
        self.played = 1  # steps
        self._disputed: Fields = {}  # what the rules gave, where the record has something else
        self._earlier: _Rerun | None = None
        self._last: Fields = {}  # as the rules gave them, on the last try
        self._episode, self._steps, self._guess = episode, episode["steps"], guess
        self._seed = recorded_seed(episode)
        # Our own referee has seeded the global generators too.
        self._seeded = self._seed is not None and NOTES_KEY in (episode.get("info") or {})
        self._env: Any = None
        self._refused: set[int] = set()
        self._chance_steps = 0

    def verdict(self) -> Verdict:
        return Verdict(next(self._differences(), None), self._chance_steps)

    def repeats(self, earlier: "_Rerun") -> bool:
        """Tell whether this one parts from the record on the same step, with the same values."""
        self._earlier = earlier
        stopped = bool(self.verdict().difference) and self.played == earlier.played
        return stopped and all(self._last.get(k) == v for k, v in earlier._disputed.items())

    def _differences(self) -> Iterator[str]:
        with environment.blaming(f"{self._episode['name']} cannot start as the record says"):
            self._start()
        yield from self._settle(0, self._start, 0 if self._seeded else _FIRST_TRIES)
        for index in range(1, len(self._steps)):
            self.played += 1
            yield from self._step(index)
        for key, name in ("rewards", "reward"), ("statuses", "status"):
            ending = [each[name] for each in self._steps[-1]]
            place = f"step {len(self._steps) - 1}: {key}"
            yield from compare(place, self._episode.get(key) or ending, ending)

    def _start(self) -> None:
        episode, self._guess = self._episode, self._guess + 1
        chance = None if self._seeded else self._guess
        seats = len(self._steps[0])
        env = environment.start(
            episode["name"], episode["configuration"], seats, self._seed, chance
        )
        interpret = env.interpreter

        def interpreter(state: Any, env: Any, logs: Any = None) -> Any:
            """Run the environment's interpreter, after marking the seats whose action was refused.

            A record does not keep an action that the schema refused, but only its status.
            """
            for seat in self._refused:
                state[seat].status = INVALID
            return interpret(*[state, env, logs][: interpret.__code__.co_argcount])

        self._env, env.interpreter = env, interpreter

    def _step(self, index: int) -> Iterator[str]:
        env, place = self._env, f"step {index}"
        if env.done:
            yield f"{place}: the record goes on after the game has ended"
        yield from compare(f"{place}: players", len(self._steps[index]), len(env.state))
        before, self._refused = env.state, set()
        actions = [self._action(index, seat) for seat in range(len(before))]

        def play() -> None:
            del env.steps[index:]
            env.state = before
            env.step(actions, [{} for _ in actions])

        drawn = self._seeded or environment.generators()
        try:
            play()
        except Exception as error:
            yield f"{place}: the environment fails on it: {environment.cause_of(error)}"
        chance = not self._seeded and environment.generators() != drawn
        yield from self._settle(index, play, _TRIES * chance)
        for seat, (old, new) in enumerate(zip(*self._steps[index - 1 : index + 1], strict=True)):
            if new["observation"].get(OVERAGE, 0) > old["observation"].get(OVERAGE, float("inf")):
                yield f"{place}: player {seat}: its overage time rises"

    def _action(self, index: int, seat: int) -> object:
        """Give what the agent answered, or the exception that stands for its failure."""
        entry = self._steps[index][seat]
        if self._env.state[seat].status != ACTIVE:
            return None
        if (action := entry.get("action")) is not None:
            return action
        # An environment may write another status over that of a failure.
        if entry["status"] not in FAILURES and environment.refusal(self._env, None) == (None, None):
            return None
        if entry["status"] == INVALID:
            self._refused.add(seat)
        late = entry["status"] == TIMEOUT
        return package().errors.DeadlineExceeded() if late else RuntimeError(ERROR)

    def _settle(self, index: int, again: Callable[[], None], tries: int) -> Iterator[str]:
        """Compare a step with the record's, and take from that whatever chance has decided."""
        recorded = _fields(self._steps[index])
        usual = _fields(self._steps[0]).keys() | recorded.keys()  # a later version may add some
        ours = self._fields_now()
        fixed = {key for key in usual & ours.keys() if recorded.get(key) != ours[key]}
        settled = self._earlier and self._earlier.played == self.played  # it has had its tries
        for _ in range(0 if settled else tries):
            if not fixed:
                break
            again()
            other = self._fields_now()
            fixed = {key for key in fixed if other.get(key) == ours[key]}
        self._disputed = {key: ours[key] for key in fixed}
        for key in sorted(fixed):
            yield from compare(
                f"step {index}: player {key[0]}: {key[1]}", recorded.get(key), ours[key]
            )
        taken = [key for key in recorded if self._last.get(key, recorded[key]) != recorded[key]]
        self._chance_steps += bool(taken)
        for seat, name, observed in taken:
            entry, value = self._env.state[seat], recorded[seat, name, observed]
            setattr(
                entry.observation if observed else entry, name, package().utils.structify(value)
            )

    def _fields_now(self) -> Fields:
        self._last = _fields(json.loads(json.dumps(self._env.state, default=plain)))
        return self._last


def _fields(step: list[Json]) -> Fields:
    fields: Fields = {}
    for seat, entry in enumerate(step):
        fields |= {(seat, name, False): entry.get(name) for name in _OWN}
        seen = entry["observation"].items()
        fields |= {(seat, name, True): value for name, value in seen if name != OVERAGE}
    return fields

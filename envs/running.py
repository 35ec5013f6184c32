"""Runs a batch of games, for the environments of both libraries."""

import os
import weakref
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from math import prod
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.base.limits import MAX_THREADS
from entrant.base.options import Option, checked_value, real_number, text_of, whole_number
from entrant.base.unread import hint
from entrant.bots.games import catalogue
from entrant.bots.interface import BotConfig
from entrant.bots.user import config_of, is_class_spec
from entrant.engines.core.environment import REPORT_NAMES, Batch
from entrant.envs.games import ENVIRONMENT
from entrant.envs.spaces import action_space, observation_space

MAX_GAMES = 1 << 16
OPPONENT_HASH_MB = 1
SHAPING = Option("shaping", real_number(-1e6, 1e6), 0.0, "the weight of a gain in the lead")
_SPARE_BUFFERS = 3


class Opponent(NamedTuple):
    """Who plays the seats that are not the learner's, and which that is."""

    player: Any
    options: Mapping[str, object] | None
    nodes: int
    seat: int | None


class Step(NamedTuple):
    """What a step or a reset gives. Each array has a row for each of the learner's seats."""

    arrays: dict[str, NDArray[np.float32]]
    mask: NDArray[np.int8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    facts: dict[str, NDArray[Any]]

    def observation(self, rows: int | slice = slice(None)) -> Any:
        picked = {name: array[rows] for name, array in self.arrays.items()}
        return picked if len(picked) > 1 else picked.popitem()[1]

    def info(self, row: int) -> dict[str, Any]:
        return {"action_mask": self.mask[row], **{k: v[row].item() for k, v in self.facts.items()}}


class Recycler:
    """Hands out arrays of one shape, and reuses the memory of those that nobody holds any more."""

    def __init__(self, shape: tuple[int, ...], dtype: type) -> None:
        self._shape, self._dtype = shape, np.dtype(dtype)
        self._lent: deque[tuple[weakref.ref[Any], Any]] = deque(maxlen=_SPARE_BUFFERS)

    def take(self) -> NDArray[Any]:
        """Return an array that nobody else holds.

        Its memory comes from numpy, which asks for huge pages, but is wrapped in a ctypes array.
        Every view of the result then keeps the result itself alive, which the weak reference sees.
        """
        for index, (holder, memory) in enumerate(self._lent):  # noqa: B007
            if holder() is None:
                del self._lent[index]
                break
        else:
            memory = np.ctypeslib.as_ctypes(np.zeros(prod(self._shape), self._dtype))
        array: NDArray[Any] = np.ndarray(self._shape, self._dtype, memory)
        self._lent.appendleft((weakref.ref(array), memory))
        return array


class Games:
    """Holds the games of one environment. Without an ``opponent`` the learner has every seat."""

    def __init__(
        self,
        game: str,
        given: Mapping[str, Any],
        opponent: Opponent | None,
        rows: int | None = None,
        threads: int = 1,
    ) -> None:
        """Start the games. ``rows`` counts the learner's seats in all of them; None is one game."""
        self.game, self.part = game, ENVIRONMENT.of(game)
        self.options = _checked(game, given, self.part.options)
        first = self.part.make(self.options, 1)[0]
        self.seats = first.seats
        self.rows, width = rows or self.seats, 1 if opponent else self.seats
        if checked_value("num_envs", whole_number(1, MAX_GAMES), self.rows) % width:
            raise InputError(f"in self-play num_envs counts seats, so it is a multiple of {width}")
        seat = -1
        self._opponent: tuple[BotConfig, int] | None = None
        if opponent:
            nodes = checked_value("opponent_nodes", whole_number(1), opponent.nodes)
            self._opponent = _config(game, opponent), nodes
            self.part.oppose(first, self.options, *self._opponent)  # so that a bad one fails here
            if opponent.seat is not None:
                seat = checked_value("seat", whole_number(0, self.seats - 1), opponent.seat)
        self.environments = self.part.make(self.options, self.rows // width)
        threads = checked_value("threads", whole_number(1, MAX_THREADS), threads)
        self._threads = min(threads, len(self.environments))
        source = self._opponent and self._opponent[0].source
        if self._threads > 1 and source is not None and not isinstance(source, type):
            raise InputError("threads cannot share one bot; give the opponent's class or name")
        self._pool = ThreadPoolExecutor(max(self._threads - 1, 1), "entrant-env")
        self._helpers: dict[int, Future[None]] = {}  # by thread; one may outlast a step
        shaping = SHAPING.checked(given.get(SHAPING.name))
        self._batch = Batch(self.environments, self._threads, not opponent, seat, shaping)
        self.observation_space = observation_space(first, *self.part.bounds)
        self.action_space = action_space(first)
        self.choices, self.mask_size = first.choices, first.rows * sum(first.choices)
        self._action_shape = (self.rows, *(self.action_space.shape or ()))
        self._arrays = {
            name: Recycler((self.rows, *shape), np.float32) for name, shape in first.shapes.items()
        }
        self._masks = Recycler((self.rows, self.mask_size), np.int8)
        self._rewards = Recycler((2, self.rows), np.float32)
        self._reports = Recycler((len(REPORT_NAMES), self.rows), np.int64)
        self._seeded = False
        self._last: Step | None = None

    @property
    def last(self) -> Step:
        if self._last is None:
            raise ResetNeeded("call reset() first")
        return self._last

    def reset(self, seed: int | Sequence[int] | None, states: Sequence[Any] | None = None) -> Step:
        """Start every game afresh, or from ``states``. Game ``i`` gets the seed ``seed + i``."""
        self._last, count = None, len(self.environments)
        wait(self._helpers.values())  # after an interrupted step, one may still be playing
        self._helpers.clear()
        if seed is not None or not self._seeded:
            self._reseed(int.from_bytes(os.urandom(4)) if seed is None else seed)
        if states is not None:
            if len(states) != count:
                raise InputError(f"expected {count} states, one for each game, found {len(states)}")
            for environment, state in zip(self.environments, states, strict=True):
                environment.load(state)
                if environment.over:
                    raise InputError("a game cannot start from a state in which it is over")
        return self._run(None, loaded=states is not None)

    def _reseed(self, seed: int | Sequence[int]) -> None:
        """Seed every game.

        The opponents are made anew, so that nothing which they remember can change a game.
        """
        count, parse = len(self.environments), whole_number(0, 2**64)
        if isinstance(seed, Sequence):
            seeds = [checked_value("seed", parse, each) for each in seed]
        else:
            seeds = [checked_value("seed", parse, seed) + number for number in range(count)]
        if len(seeds) != count:
            raise InputError(f"expected {count} seeds, one for each game, found {len(seeds)}")
        self._batch.reseed(seeds)
        if self._opponent:
            config, nodes = self._opponent
            for environment, own in zip(self.environments, seeds, strict=True):
                self.part.oppose(environment, self.options, config._replace(seed=own), nodes)
        self._seeded = True

    def step(self, actions: Any) -> Step:
        """Play an action for each row. A game that was over starts anew, and ignores its own."""
        _, array = self.last, np.asarray(actions)
        if array.shape != self._action_shape or array.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"expected whole numbers in the shape {self._action_shape} as the actions, "
                f"found {array.dtype} in the shape {array.shape}"
            )
        return self._run(np.ascontiguousarray(array, np.int64))

    def _run(self, actions: NDArray[np.int64] | None, *, loaded: bool = False) -> Step:
        arrays = {name: recycler.take() for name, recycler in self._arrays.items()}
        mask, rewards, reports = self._masks.take(), self._rewards.take(), self._reports.take()
        self._batch.prepare(actions, arrays, mask, rewards, reports, loaded=loaded)
        self._last = None  # so that a reset must follow a failure, which leaves games half played
        for thread in range(1, self._threads):
            if thread not in self._helpers or self._helpers[thread].done():
                self._helpers[thread] = self._pool.submit(self._batch.assist, thread)
        try:
            self._batch.work()
        finally:
            if not (finished := self._batch.finish()):
                wait(self._helpers.values())
        if not finished:
            for helper in self._helpers.values():
                helper.result()
            self._batch.finish()
        facts = dict(zip(REPORT_NAMES, reports, strict=True), result=rewards[1])
        facts["acting"] = facts["acting"].astype(bool)
        self._last = Step(arrays, mask, rewards[0], facts.pop("terminated").astype(bool), facts)
        return self._last

    def text(self, number: int = 0) -> str:
        return self.last and self.part.text(self.environments[number])

    def close(self) -> None:
        self._pool.shutdown()


def _checked(game: str, given: Mapping[str, Any], options: Sequence[Option[Any]]) -> dict[str, Any]:
    names = [option.name for option in (*options, SHAPING)]
    for key in given.keys() - names:
        raise InputError(
            f"{quote(key)} is not an option of this environment; "
            f"those of {game} are {', '.join(names)}{hint(key, names)}"
        )
    return {option.name: option.checked(given.get(option.name)) for option in options}


def _config(game: str, opponent: Opponent) -> BotConfig:
    player, bots = opponent.player, catalogue(game).bots
    if isinstance(player, BotConfig):
        config = player
    elif not isinstance(player, str | os.PathLike):
        config = config_of(player)
    elif (name := os.fspath(player)) in bots or is_class_spec(name):
        config = BotConfig(name)
    elif os.path.exists(name):
        config = BotConfig(model=os.path.abspath(name))
    else:
        raise InputError(
            f"the opponent {quote(name)} is no model file, no class and none of {', '.join(bots)}"
        )
    options = {key: text_of(value) for key, value in (opponent.options or {}).items()}
    options = {**config.model_options, **options}
    return config._replace(model_options=options, hash_mb=OPPONENT_HASH_MB)

"""Times self-play with observations and masks for every seat, beside any installed peers."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from statistics import median
from typing import Any
from zlib import crc32

import numpy as np

from entrant.envs.games import ENVIRONMENT, Peer
from entrant.envs.single_agent import VectorEnv

STEPS = 10  # from each midgame position, with random actions from the masks

Clock = Callable[[], float]


class Workload:
    """Holds a batch of midgames and the actions that follow, so that every run plays the same."""

    def __init__(self, game: str) -> None:
        self.game, self.part = game, ENVIRONMENT.of(game)
        self.count = self.part.bench_games
        env = self.environment(1)
        self.states: list[Any] | None = (
            list(islice(cycle(self.part.midgames(env.games.options)), self.count)) or None
        )
        env.action_space.seed(0)
        mask = env.reset(seed=0, options={"states": self.states})[1]["action_mask"]
        self.actions: list[Any] = []
        self.starts: list[Any] = []
        self.turns: list[list[Any]] = [[] for _ in range(self.count)]
        self.peers = self.part.peers(env.games.options)
        for number in range(self.part.bench_start + STEPS):
            self.actions.append(env.action_space.sample(mask))
            if number >= self.part.bench_start and self.peers:
                self._note(env, first=number == self.part.bench_start)
            mask = env.step(self.actions[-1])[4]["action_mask"]
        self.signature = crc32(mask.tobytes())

    def environment(self, threads: int) -> VectorEnv:
        options = self.part.bench_options
        return VectorEnv(self.game, 2 * self.count, self_play=True, threads=threads, **options)

    def _note(self, env: VectorEnv, *, first: bool) -> None:
        """Keep the positions and the orders as the peers take them."""
        pairs = self.actions[-1].reshape(self.count, 2, -1)
        for game, pair, turns in zip(env.games.environments, pairs, self.turns, strict=True):
            self.starts += [game.state(0)] if first else []
            simultaneous = game.mover < 0 and not game.over
            turns.append([game.orders(s, pair[s]) for s in range(2)] if simultaneous else None)

    def ours(self, env: VectorEnv, clock: Clock) -> float:
        """Return the steps of a game per second."""
        env.reset(seed=0, options={"states": self.states})
        for actions in self.actions[:-STEPS]:
            env.step(actions)
        start = clock()
        for actions in self.actions[-STEPS:]:
            env.step(actions)
        return self.count * STEPS / max(clock() - start, 1e-9)

    def theirs(self, peer: Peer, clock: Clock) -> float:
        games = list(zip(self.starts, self.turns, strict=True))[:: peer.every]
        plays = [peer.prepare(*game) for game in games]
        start = clock()
        for play in plays:
            play()
        return len(plays) * STEPS / max(clock() - start, 1e-9)


def measure(games: Sequence[str], rounds: int, threads: int, clock: Clock) -> dict[str, Any]:
    """Measure each game's environment.

    Each round times everything once, and each figure is the median of the rounds.
    """
    return {game: _measure(Workload(game), rounds, threads, clock) for game in games}


def _measure(work: Workload, rounds: int, threads: int, clock: Clock) -> dict[str, Any]:
    envs = [work.environment(count) for count in (1, threads)]
    for env in envs:
        work.ours(env, clock)  # which also touches all its memory
    table = np.array(
        [
            [work.ours(env, clock) for env in envs] + [work.theirs(p, clock) for p in work.peers]
            for _ in range(rounds)
        ]
    )
    for env in envs:
        env.close()
    one, several, *peers = map(median, table.T.tolist())
    results: dict[str, Any] = {
        "games": work.count,
        "steps_per_second": round(one),
        f"on_{threads}_threads": {
            "steps_per_second": round(several),
            "times_one_thread": round(several / one, 2),
        },
    }
    for peer, rate in zip(work.peers, peers, strict=True):
        results[peer.name] = {
            "steps_per_second": round(rate),
            "ours_is_times": round(one / rate, 1),
        }
    return results | {"signature": work.signature}

"""Kore's fixed workload: the simulator on midgame boards, and both bots."""

import contextlib
import io
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

from entrant.arena.games import Bench
from entrant.arena.players import Player, parse_spec
from entrant.arena.process import PlayerProcess
from entrant.arena.work import PEER_PATIENCE_SECONDS, Work, turn_times
from entrant.base.errors import InputError, reading
from entrant.base.options import Option
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.kore.catalogue import make_builtin
from entrant.engines.core.clock import now
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.game import Game
from entrant.engines.kore.state import State
from entrant.protocol.channel import Asker, PeerError
from entrant.protocol.kore import episode as episodes
from entrant.protocol.kore.lines import turn_text

SEEDS = (1, 2)
MIDGAME = range(150, 251)
ROUNDS = 100  # of our simulator, for each of the official one's
PROJECTED = 40
CROWD_YARDS, CROWD_STEPS = 40, 60
BOTS = ("default", "gravity")


class Sample(NamedTuple):
    state: State
    actions: Sequence[object]


def run_bench(paths: Sequence[str], peer: Player | None) -> dict[str, Any]:
    """Time the bots and the simulator, and a peer if one is given.

    The simulator plays the midgames of the episodes in ``paths``, or else of the bots' own games.
    """
    results: dict[str, Any] = {"game": "kore"}
    played: list[Sample] = []
    for bot in BOTS:
        times: list[float] = []
        played += [each for seed in SEEDS for each in _self_play(bot, new_board(seed), times)]
        results[bot], times = turn_times(times), []
        _self_play(bot, _crowded_board(), times)
        results[f"{bot}_{CROWD_YARDS}_shipyards_each"] = turn_times(times)
    samples = [each for path in paths for each in _read_samples(path)] if paths else played
    samples = [sample for sample in samples if sample.state.turn in MIDGAME]
    if not samples:
        raise InputError(f"no episode reaches step {MIDGAME.start}")
    results["simulator"] = _time_simulators(samples)
    projections = [_seconds(partial(sample.state.project, PROJECTED)) for sample in samples]
    results[f"projection_of_{PROJECTED}_boards"] = turn_times(projections)
    results["signature"] = crc32(repr([sample.actions for sample in played]).encode())
    if peer:
        for key, player in ("default", parse_spec("kore", "default")), ("peer", peer):
            results[f"{key}_over_pipes"] = _time_process(player, played[: MIDGAME.stop])
    return results


def _seconds(work: Callable[[], object]) -> float:
    start = now()
    work()
    return now() - start


def _self_play(name: str, state: State, times: list[float]) -> list[Sample]:
    game, bot, samples = Game(state), make_builtin(BotConfig(name)), []
    while not game.over:
        actions = []
        for state.me in range(2):
            start = now()
            actions.append(bot.choose(state, Turn()))
            times.append(now() - start)
        samples.append(Sample(state.copy(), actions))
        game.step(actions)
    return samples


def _crowded_board() -> State:
    """Make a board on which each player's half is full of old shipyards, ships and kore."""
    random, size = Random(0), 21
    halves = range(size * (size // 2)), range(size * (size // 2 + 1), size * size)
    players = [
        [
            5000,
            {f"{seat}-{cell}": [cell, 120, 100] for cell in random.sample(half, CROWD_YARDS)},
            {},
        ]
        for seat, half in enumerate(halves)
    ]
    kore = [random.uniform(0, 300) for _ in range(size * size)]
    return State({"kore": kore, "players": players}, {"episodeSteps": CROWD_STEPS + 1})


def _read_samples(path: str) -> list[Sample]:
    episode = episodes.read_episode(path)
    with reading(path):
        return [
            Sample(episodes.state_at(episode, step), episodes.actions_at(episode, step + 1))
            for step in MIDGAME
            if step + 1 < len(episode["steps"])
        ]


def _time_simulators(samples: Sequence[Sample]) -> dict[str, Any]:
    """Time our simulator beside the official ``Board.next()``, if that is installed.

    Both copy the board. Ours also parses the orders within its time, while the official one has
    them parsed beforehand.
    """
    ours, theirs, board = Work(), Work(), _official_board()
    for state, actions in samples:
        start = now()
        for _ in range(ROUNDS):
            state.copy().step(actions)
        ours.add(ROUNDS, now() - start)
        if board:
            with contextlib.redirect_stdout(io.StringIO()):
                theirs.add(
                    1, _seconds(board(state.observation(), state.configuration, actions).next)
                )
    speeds = {"steps_per_second": ours.rate, "official_steps_per_second": theirs.rate}
    ratio = round(theirs.seconds * ROUNDS / ours.seconds) if board else None
    return {"boards": len(samples), **speeds, "times_the_official": ratio}


def _official_board() -> Any:
    """Import the official Board, or return None. The import's complaints are silenced."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            from kaggle_environments.envs.kore_fleets.helpers import Board
    except ImportError:
        return None
    return Board


def _time_process(player: Player, samples: Sequence[Sample]) -> dict[str, float]:
    """Time a player's turns over pipes, without the first, in which it starts up."""
    process, times = PlayerProcess(player.command), []
    try:
        for state, _ in samples:
            asker = Asker(process)
            asker.ask(turn_text(state))
            times.append(asker.hear(PEER_PATIENCE_SECONDS)[1])
    except PeerError as error:
        raise InputError(f"{player.name} {error}") from None
    finally:
        process.close()
    return turn_times(times[1:])


_FILES = Option[list[str]](
    "episodes",
    str,
    [],
    "time the simulator on the games in these Kaggle episodes",
    "FILE",
    several=True,
)
BENCH = Bench(lambda given, peer: run_bench(_FILES.of(given), peer), (_FILES,))

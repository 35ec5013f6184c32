"""Halite's fixed workload: the simulator on recorded duels, and the default bot."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple
from zlib import crc32

from entrant.arena.games import Bench
from entrant.arena.halite.feed import answers
from entrant.arena.players import Player, parse_spec
from entrant.arena.work import PEER_PATIENCE_SECONDS, Work, turn_times
from entrant.base.errors import reading
from entrant.base.options import Option
from entrant.bots.halite.catalogue import make_builtin
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.core.clock import now
from entrant.engines.halite.start import new_game
from entrant.engines.halite.state import State
from entrant.protocol.halite import hlt
from entrant.protocol.halite.recorder import Json, Recorder

DUEL_SEEDS = (1, 2, 3, 4)
CROWD_SEED = 12  # a rich map, on which fleets grow large
SIMULATED_TURNS = 200_000


class Script(NamedTuple):
    first: State
    orders: list[list[str | None]]


def run_bench(paths: Sequence[str], peer: Player | None) -> dict[str, Any]:
    """Time the default bot and the simulator, and a peer if one is given.

    The simulator plays the replays in ``paths``, or else the duels that the bot has just played.
    """
    duel_times: list[float] = []
    crowd_times: list[float] = []
    duels = [_self_play(seed, 2, 32, duel_times) for seed in DUEL_SEEDS]
    crowd = _self_play(CROWD_SEED, 4, 64, crowd_times)
    scripts = [_read_script(path) for path in paths] or duels
    work, ships = _simulate(scripts)
    results = {
        "game": "halite",
        "simulator": {"games": len(scripts), "mean_ships": ships, "turns_per_second": work.rate},
        "default_32x32_duel": turn_times(duel_times),
        "default_64x64_four_players": turn_times(crowd_times),
        "signature": crc32(repr([script.orders for script in (*duels, crowd)]).encode()),
    }
    if peer:
        replay = _replay_of(duels[0])
        for key, player in ("default", parse_spec("halite", "default")), ("peer", peer):
            heard = answers(replay, player, 0, PEER_PATIENCE_SECONDS)
            results[f"{key}_over_pipes"] = turn_times([answer.seconds for answer in heard])
    return results


def _self_play(seed: int, players: int, side: int, times: list[float]) -> Script:
    state = new_game(seed, players, (side, side))
    script, bots = Script(state.copy(), []), [make_builtin(BotConfig()) for _ in range(players)]
    while not state.over:
        script.orders.append([])
        for state.me, bot in enumerate(bots):
            start = now()
            script.orders[-1].append(bot.choose(state, Turn()))
            times.append(now() - start)
        state.step(script.orders[-1])
    return script


def _read_script(path: str) -> Script:
    replay = hlt.read_replay(path)
    with reading(path):
        first = hlt.first_state(replay)
        frames, seats = replay["full_frames"][1:-1], len(first.players())
        return Script(first, [hlt.recorded_orders(frame, seats) for frame in frames])


def _simulate(scripts: Sequence[Script]) -> tuple[Work, float]:
    """Time the simulator on lines of orders. Also return the mean number of ships."""
    work, ships = Work(), [0]
    for script in scripts:
        state = script.first.copy()
        for orders in script.orders:
            state.step(orders)
            ships.append(sum(player.ships for player in state.players()))
    for _ in range(-(-SIMULATED_TURNS // len(ships))):
        for script in scripts:
            start, state = now(), script.first.copy()
            for orders in script.orders:
                state.step(orders)
            work.add(len(script.orders), now() - start)
    return work, round(fmean(ships), 1)


def _replay_of(script: Script) -> Json:
    recorder = Recorder(script.first.copy())
    for orders in script.orders:
        recorder.step(orders)
    recorder.finish()
    return recorder.replay([""] * len(script.first.players()), 0)


_FILES = Option[list[str]](
    "replays", str, [], "time the simulator on the games in these .hlt files", "FILE", several=True
)
BENCH = Bench(lambda given, peer: run_bench(_FILES.of(given), peer), (_FILES,))

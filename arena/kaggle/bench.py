"""Measures a match of instant agents beside ``env.run``, which plays them in one process."""

import time
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from entrant.arena.executors import open_pool
from entrant.arena.games import Bench
from entrant.arena.kaggle import environment
from entrant.arena.match import play_run
from entrant.arena.match_spec import MatchSpec
from entrant.arena.planning import plan_run
from entrant.arena.players import Player
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings
from entrant.base.errors import InputError
from entrant.base.options import Option, one_of, whole_number
from entrant.base.registry import Game
from entrant.engines.core.clock import now

# In ConnectX it picks a free column. Elsewhere it leaves the action to the environment's default.
_INSTANT = """
def agent(observation, configuration):
    if "columns" in configuration and "board" in observation:
        free = [at for at in range(configuration.columns) if not observation.board[at]]
        return free[observation.step * 3 // 2 % len(free)]
"""
_GAMES = Option(
    "games", whole_number(4), 24, "how many games each measurement plays (default 24)", "N"
)
_AGENT = Option[str | None](
    "agent",
    str,
    None,
    "the agent that plays in every seat (default: one that answers at once)",
    "FILE",
)


def _measure(game: Game, seats: int, games: int, agent: str) -> dict[str, Any]:
    spec = MatchSpec(game.name, [f"a={agent}", f"b={agent}"], games=games, seats=seats)
    run = plan_run(spec, lambda text: None, None)
    setups = [int(setup) for setup in islice(run.setups(), games) for _ in range(seats)][:games]
    key = environment.specification(game.member).seed_key
    began, processor, steps = now(), time.process_time(), 0
    with environment.own_randomness(), environment.blaming("env.run fails"):
        for seed in setups:
            env = environment.make(game.member, {key: seed} if key else {})
            steps += len(env.run([agent] * seats))
    plain, processor = now() - began, time.process_time() - processor
    one, two = (_match_seconds(spec, jobs) for jobs in (1, 2))
    return {
        "game": game.name,
        "seats": seats,
        "games": games,
        "steps_per_game": round(steps / games, 1),
        "env_run_seconds": round(plain, 3),
        "env_run_cpu_seconds": round(processor, 3),
        "one_worker_seconds": round(one, 3),
        "two_workers_seconds": round(two, 3),
        "one_worker_to_env_run": round(one / plain, 3),
        "speed_up_of_two_workers": round(one / two, 3),
        "games_per_second_on_two_workers": round(games / two, 2),
    }


def _match_seconds(spec: MatchSpec, jobs: int) -> float:
    """Time a whole match, with the start of its workers and hosts and the saving of its games."""
    run, began = plan_run(spec, lambda text: None, spec.arguments()), now()
    standings = Standings(run.terms)
    with TemporaryDirectory() as scratch, open_pool(jobs) as pool:
        folder = RunFolder(Path(scratch))
        with folder.journal.locked():
            folder.journal.begin(run.terms.header())
            play_run(run, standings, pool, folder, lambda entry, outcome: None)
    if any(tally.counts["forfeits"] for tally in standings.tallies):
        raise InputError("the agent forfeits, so its times say nothing; give another with --agent")
    return now() - began


def for_game(game: Game) -> Bench:
    counts = environment.specification(game.member).seats
    usual = 4 if 4 in counts else counts[0]
    seats = Option(
        "seats", one_of(counts), usual, f"the players in each game (default {usual})", "N"
    )

    def run(given: Mapping[str, Any], peer: Player | None) -> dict[str, Any]:
        if peer:
            raise InputError("the peer here is env.run; --agent names the agent for both")
        with TemporaryDirectory() as scratch:
            (instant := Path(scratch, "instant.py")).write_text(_INSTANT)
            agent = _AGENT.of(given) or str(instant)
            return _measure(game, seats.of(given), _GAMES.of(given), agent)

    return Bench(run, (_GAMES, seats, _AGENT))

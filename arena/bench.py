"""Measures the arena itself: its cost per move, its gain from a second worker, and its growth."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from entrant.arena.entries import Entry, MatchConfig
from entrant.arena.executors import Pool, open_pool
from entrant.arena.match import Run, play_run
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings
from entrant.engines.core.clock import now
from entrant.protocol.channel import Channel

Report = Callable[[Entry, Standings], None]


@dataclass
class DiceReferee:
    """Decides a game at once, with no processes. The first player has an even chance."""

    seats: int = 2

    def connect(self, channel: Channel, player: Player) -> None:
        raise NotImplementedError("dice need no players")

    def play(self, number: int, setup: str, seats: Sequence[Seat[None]]) -> Outcome:
        places = Random(number).sample(range(self.seats), self.seats)
        points = [place / (self.seats - 1) for place in places]
        return Outcome(points, "dice", {}, [[0.0]] * self.seats, str(number))


def cost_per_move(run: Run) -> dict[str, Any]:
    """Measure the processor time that the arena and its worker spend on a move, without players.

    It counts from the tenth game, by when every process has started.
    """
    marks: list[tuple[float, int]] = []
    with TemporaryDirectory() as scratch, open_pool(1) as pool:
        ours = [psutil.Process()]

        def report(entry: Entry, standings: Standings) -> None:
            if standings.games in (min(10, run.terms.games // 2), run.terms.games):
                processes = ours + ours[0].children()
                seconds = sum(sum(process.cpu_times()[:2]) for process in processes)
                marks.append((seconds, standings.tallies[0].counts["moves"] * run.terms.seats))

        _play(run, pool, Path(scratch), report)
    moves = marks[-1][1] - marks[0][1]
    return {"moves": moves, "ms_per_move": round(1000 * (marks[-1][0] - marks[0][0]) / moves, 4)}


def gain_from_two_workers(run: Run) -> dict[str, Any]:
    seconds = []
    for jobs in (1, 2):
        start = now()
        with TemporaryDirectory() as scratch, open_pool(jobs) as pool:
            _play(run, pool, Path(scratch))
        seconds.append(now() - start)
    return {
        "games": run.terms.games,
        "seconds": [round(each, 2) for each in seconds],
        "speedup": round(seconds[0] / seconds[1], 2),
    }


def growth(games: int) -> dict[str, Any]:
    """Measure memory and reading time a tenth of the way through a long run, and at its end."""
    sizes, memory, reading = [games // 10, games], [], []
    players = [Player(name, [], ours=False) for name in "ab"]
    run = Run(MatchConfig(["a", "b"], 2, games, "round-robin"), DiceReferee(), players, _numbers)
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as executor:

        def report(entry: Entry, standings: Standings) -> None:
            if standings.games in sizes:
                start = time.process_time()
                RunFolder(Path(scratch)).read_standings().summary()
                reading.append(round(time.process_time() - start, 3))
                memory.append(round(psutil.Process().memory_info().rss / 2**20, 1))

        _play(run, Pool(executor, 1, remote=True), Path(scratch), report)
    return {"games": sizes, "memory_mb": memory, "ratings_seconds": reading}


def _numbers() -> Iterator[str]:
    return map(str, count())


def _play(run: Run, pool: Pool, path: Path, report: Report = lambda entry, standings: None) -> None:
    folder, standings = RunFolder(path), Standings(run.terms)
    with folder.journal.locked():
        folder.begin(run.terms)
        play_run(run, standings, pool, folder, lambda entry, outcome: report(entry, standings))

"""Games that dice decide, for testing the arena with any number of seats."""

import math
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from itertools import count
from random import Random

from entrant.arena.entries import MatchConfig
from entrant.arena.executors import Pool
from entrant.arena.match import Run, play_run
from entrant.arena.players import Player
from entrant.arena.referee import Outcome
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings


@dataclass
class Dice:
    """A player's name is its Elo. Finishing orders follow the Plackett-Luce model."""

    seats: int
    seed: object = 0
    first_seat_elo: float = 0

    def play(self, number, setup, seats):
        random = Random(f"{self.seed}/{number}")
        elos = [float(seat.player.name) for seat in seats]
        elos[0] += self.first_seat_elo
        forms = [elo * math.log(10) / 400 - math.log(random.expovariate(1)) for elo in elos]
        points = [sorted(forms).index(form) / (self.seats - 1) for form in forms]
        return Outcome(points, "dice", {}, [[0.105, 0.2]] * self.seats, "")


class Inline(Executor):
    def submit(self, work, /, *arguments):
        future = Future()
        future.set_result(work(*arguments))
        return future


def play(referee, elos, games, schedule="round-robin", *, setups=None, standings=None, **terms):
    """The standings and the entries of a run."""
    terms = MatchConfig([str(elo) for elo in elos], referee.seats, games, schedule, **terms)
    players = [Player(name, [], ours=False) for name in terms.names]
    run = Run(terms, referee, players, setups or (lambda: map(str, count())))
    standings, entries = standings or Standings(terms), []
    play_run(run, standings, Pool(Inline(), 1, remote=True), None, lambda e, _: entries.append(e))
    return standings, entries


def error_rate(sprt, seats, truth, runs):
    """How often whole runs accept the wrong hypothesis, when the logistic Elo is that of truth."""
    elos = [sprt.elo0 if truth == "H0" else sprt.elo1, 0]
    verdicts = [
        play(Dice(seats, (truth, run)), elos, 10**5, "gauntlet", sprt=sprt._asdict())[0].stopped
        for run in range(runs)
    ]
    return 1 - verdicts.count(truth) / runs


def write_run(path, names, games, seats=2, game="gomoku"):
    """A finished round-robin's folder. Each letter of the alphabet is 100 Elo below the last."""
    elos = [-100 * ord(name[0]) for name in names]
    standings, entries = play(Dice(seats), elos, games)
    folder = RunFolder(path)
    with folder.journal.locked():
        folder.begin(standings.terms._replace(names=list(names), arguments=[game]))
        for entry in entries:
            folder.journal.append(entry._asdict())
    return path

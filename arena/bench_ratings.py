"""Measures how often the ratings' intervals contain the true rating, in simulated runs."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import count
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple, cast

from entrant.arena.bench import DiceReferee
from entrant.arena.entries import MatchConfig
from entrant.arena.executors import Pool, Result, Task
from entrant.arena.match import Run, play_run
from entrant.arena.players import Player
from entrant.arena.ratings import ELO_PER_LOGIT
from entrant.arena.referee import Outcome
from entrant.arena.schedule import GAUNTLET, KNOCKOUT, LADDER, ROUND_ROBIN, Fixture
from entrant.arena.standings import Standings
from entrant.arena.worker import GameBatch

# How luck is dealt. Under each, a player's expected score against another is as their Elo says.
FRESH = "fresh"  # anew in each game
# As FRESH, but the last two places are played for twice, and are shared if each wins once.
DRAWS = "draws"
SEATS = "seats"  # half of the groups have a lopsided setup: each seat's luck lasts for the group
FORM = "form"  # in half of the groups the setup suits some players: their luck lasts for the group
MAPS = "maps"  # as FORM, but the luck lasts through every line-up's games on that setup
LUCKS = (FRESH, DRAWS, SEATS, FORM, MAPS)


class Regime(NamedTuple):
    schedule: str
    seats: int
    players: int
    spread: int  # each trial draws the true ratings evenly from a range of this many Elo
    games: int
    luck: str = FRESH
    mixed: bool = False  # a ladder in which half of the games have two seats

    def __str__(self) -> str:
        shown = self._replace(schedule=f"{self.schedule}, {'2+' * self.mixed}")
        return "{}{} seats, {} players over {} Elo, {} games, {}".format(*shown)


REGIMES = (
    Regime(ROUND_ROBIN, 2, 2, 400, 40),
    Regime(ROUND_ROBIN, 2, 2, 200, 100, SEATS),
    Regime(ROUND_ROBIN, 2, 5, 400, 40),
    Regime(ROUND_ROBIN, 2, 5, 100, 200, DRAWS),
    Regime(ROUND_ROBIN, 2, 8, 1000, 224, FORM),
    Regime(ROUND_ROBIN, 4, 2, 400, 48),
    Regime(ROUND_ROBIN, 4, 4, 400, 24, DRAWS),
    Regime(ROUND_ROBIN, 4, 5, 100, 120, SEATS),
    Regime(ROUND_ROBIN, 4, 6, 1000, 120, FORM),
    Regime(GAUNTLET, 2, 6, 400, 100),
    Regime(GAUNTLET, 2, 6, 100, 200, FORM),
    Regime(GAUNTLET, 2, 6, 1000, 200, DRAWS),
    Regime(GAUNTLET, 4, 3, 400, 96),
    Regime(GAUNTLET, 4, 6, 100, 40),
    Regime(GAUNTLET, 4, 6, 1000, 120, SEATS),
    Regime(KNOCKOUT, 2, 8, 400, 70),
    Regime(KNOCKOUT, 2, 6, 100, 200, SEATS),
    Regime(KNOCKOUT, 2, 6, 1000, 200),
    Regime(LADDER, 2, 8, 400, 100),
    Regime(LADDER, 2, 8, 100, 200, SEATS),
    Regime(LADDER, 2, 20, 1000, 600, DRAWS),
    Regime(LADDER, 4, 8, 400, 48),
    Regime(LADDER, 4, 8, 100, 120, FORM),
    Regime(LADDER, 4, 20, 1000, 400, SEATS),
    Regime(LADDER, 4, 8, 400, 160, FORM, mixed=True),
)


class Dice:
    """Orders the seats as the Plackett-Luce model does: by strength plus Gumbel noise."""

    def __init__(self, elos: Sequence[float], luck: str, random: Random) -> None:
        self._strengths = [elo / ELO_PER_LOGIT for elo in elos]
        self._luck, self._random = luck, random
        self._lasts: dict[object, bool] = {}
        self._noises: dict[object, float] = {}

    def play(self, fixture: Fixture) -> Outcome:
        players, random = fixture.players, self._random.random
        strengths = [self._strengths[player] for player in players]
        forms = [own + self._noise(fixture, seat) for seat, own in enumerate(strengths)]
        order = sorted(range(len(players)), key=forms.__getitem__)
        points = [order.index(seat) / (len(players) - 1) for seat in range(len(players))]
        last, ahead = order[:2]
        if (
            self._luck == DRAWS
            and random() * (1 + math.exp(strengths[ahead] - strengths[last])) < 1
        ):
            points[last] = points[ahead] = points[ahead] / 2
        return Outcome(points, "dice", {}, [[]] * len(players), str(fixture.number))

    def _noise(self, fixture: Fixture, seat: int) -> float:
        noise = -math.log(self._random.expovariate(1))
        if self._luck in (FRESH, DRAWS):
            return noise
        span, player = fixture.setup if self._luck == MAPS else fixture.group, fixture.players[seat]
        if not self._lasts.setdefault(span, self._random.random() < 0.5):
            return noise
        owner = seat if self._luck == SEATS else (player, fixture.players[:seat].count(player))
        return self._noises.setdefault((span, owner), noise)


def simulate(
    terms: MatchConfig,
    dice: Dice,
    standings: Standings | None = None,
    until: Callable[[], bool] = bool,
) -> Standings:
    """Play a run, or the rest of one, by its real schedule. ``until`` may end it after any game."""

    class DicePool(Pool):
        def as_finished(
            self, work: Callable[[Task], Result], tasks: Iterable[Task], *, ahead: int = 0
        ) -> Iterator[tuple[Task, Result]]:
            for task in tasks:
                yield task, cast(Result, list(map(dice.play, cast(GameBatch, task).fixtures)))
                if until():
                    return

    players = [Player(name, [], ours=False) for name in terms.names]
    first, *smaller = ((DiceReferee(n), lambda: map(str, count())) for n in terms.seat_counts())
    run = Run(terms, first[0], players, first[1], smaller=smaller)
    standings = standings or Standings(terms)
    play_run(run, standings, DicePool(Executor(), 1), None, lambda entry, outcome: None)
    return standings


def coverage(regime: Regime, intervals: int, seed: int) -> dict[str, Any]:
    """Return the share of the intervals that held the true rating.

    ``intervals`` counts all but one of each run's, since their ratings add up to 0. They are still
    not independent, so the standard error is taken over the runs.
    """
    trials = max(intervals // (regime.players - 1), 2)
    names = [str(player) for player in range(regime.players)]
    terms = MatchConfig(names, regime.seats, regime.games, regime.schedule, balanced=True)
    terms = terms._replace(fewer_seats=[2] * regime.mixed)
    shares, errors = [], []
    for trial in range(trials):
        random = Random(f"{seed}/{regime}/{trial}")
        elos = [random.uniform(0, regime.spread) for _ in names]
        results = simulate(terms, Dice(elos, regime.luck, random)).summary()
        held = []
        for island in results["connected"]:
            mean = fmean(elos[int(name)] for name in island)
            for player in map(int, island):
                low, high = results["players"][player]["rating_interval"]
                held.append(low <= elos[player] - mean <= high)
                errors.append((high - low) / 2)
        shares.append(fmean(held))
    return {
        "runs": trials,
        "coverage": round(fmean(shares), 4),
        "standard_error": round(stdev(shares) / math.sqrt(trials), 4),
        "mean_rating_error": round(fmean(errors), 1),
    }

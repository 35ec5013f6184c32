"""Plays profiles against each other, in battles, round robins and knockouts, and rates them."""

import hashlib
import math
from collections.abc import Callable, Sequence
from itertools import takewhile
from random import Random
from statistics import fmean
from typing import NamedTuple

from entrant.arena.clock import Clock
from entrant.arena.elo import score_of
from entrant.arena.executors import Pool
from entrant.arena.hive.openings import deal
from entrant.arena.hive.referee import HiveReferee
from entrant.arena.schedule import knockout
from entrant.arena.turns import DirectSeat
from entrant.base.errors import reading
from entrant.bots.hive.catalogue import bot_of_model
from entrant.bots.hive.pedigree import Record
from entrant.bots.interface import BotConfig
from entrant.bots.model import Model
from entrant.engines.core.clock import now
from entrant.engines.hive.board import Board
from entrant.engines.hive.metrics import BOARD_METRICS, metrics_of
from entrant.protocol.limits import Limits
from entrant.training.hive.population import Population, Profile, load_work, save_work

# Mzinga's rating rules.
K_FACTOR, PROVISIONAL_K_FACTOR, PROVISIONAL_GAMES, LEAST_RATING = 32, 64, 30, 100
SAVE_SECONDS = 2
_QUEEN_LIFE = BOARD_METRICS.index("queen_bee_life")

Pairing = tuple[Profile, Profile]


class Rules(NamedTuple):
    """Sets the limits of every game. A limit of 0 is none."""

    depth: int
    nodes: int
    seconds: float
    max_moves: int
    adjudicate: bool  # in a draw, each side is rated by how far it has hemmed in the other queen
    games: int  # between two profiles; each opening is played with both colours


class GamePair(NamedTuple):
    """Describes an opening that the first profile plays as White and, given two games, as Black."""

    first: Model
    second: Model
    opening: str
    games: int
    rules: Rules


class OutOfTimeError(Exception):
    """Says that time ran out. The games that were finished are saved, and rated in memory."""


class Points(NamedTuple):
    """Holds the two profiles' points in one game. Only a win gives 1."""

    first: float
    second: float

    @property
    def swapped(self) -> "Points":
        return Points(self.second, self.first)

    @property
    def score(self) -> float:
        """Return the first profile's share of the game, from 0 to 1."""
        return (1 + self.first - self.second) / 2


def play_pair(pair: GamePair) -> list[Points]:
    """Play a pair's games. The bots keep their transposition tables from one to the other."""
    models = pair.first, pair.second
    seats = [DirectSeat(bot_of_model(model, BotConfig(hash_mb=1))) for model in models]
    points = [_play_game(seats, pair.opening, pair.rules)]
    if pair.games == 2:
        points.append(_play_game(seats[::-1], pair.opening, pair.rules).swapped)
    return points


def _play_game(seats: Sequence[DirectSeat], opening: str, rules: Rules) -> Points:
    limits = Limits(rules.seconds or math.inf, rules.depth, rules.nodes)
    referee = HiveReferee(Clock(limits, math.inf, math.inf), rules.max_moves)
    board = Board(opening, repetition_draws=True)
    if (winner := referee.play_out(board, seats, rules.max_moves).winner) is not None:
        return Points(1 - winner, winner)
    if not rules.adjudicate:
        return Points(0.5, 0.5)
    # Only attack earns points. If a safe queen earned them too, profiles would learn to run away.
    white, black = (max(side[_QUEEN_LIFE], 1) for side in metrics_of(board, True)["board"])
    return Points(0.5**black, 0.5**white)


def rated(record: Record, rival: Record, points: Points, bonus: float = 0) -> Record:
    """Return the first profile's record after a game. ``bonus`` is added to its points."""
    k_factor = PROVISIONAL_K_FACTOR if record.games < PROVISIONAL_GAMES else K_FACTOR
    expected = score_of(max(-4000, min(record.elo_rating - rival.elo_rating, 4000)))
    rating = round(record.elo_rating + k_factor * (points.first + bonus - expected))
    return Record(
        max(rating, LEAST_RATING),
        record.wins + (points.first == 1),
        record.losses + (points.second == 1),
        record.draws + (1 not in points),
    )


class Competition:
    """Plays and rates games. It saves each result, so after a kill it plays only the rest."""

    def __init__(
        self,
        stable: Population,
        rules: Rules,
        pool: Pool,
        random: Random,
        seconds: float = math.inf,
        report: Callable[[int], None] = lambda games: None,
    ) -> None:
        self._population, self._rules, self._pool, self._random = stable, rules, pool, random
        self._until, self._report = now() + seconds, report
        self._openings = deal([], [self._population.game_type], random.getrandbits(64))
        with reading(str(self._population.unfinished_games)):
            saved = load_work(self._population.unfinished_games).get("points", {})
            self._points = {
                key: [Points(float(a), float(b)) for a, b in games] for key, games in saved.items()
            }
        self.played = 0

    def battles(self, pairings: Sequence[Pairing], *, rate: bool = True) -> list[list[Points]]:
        """Play each pairing's games, and return them. Ratings move in the schedule's order."""
        schedule = []
        for index, pairing in enumerate(pairings):
            first, second = map(self._player, pairing)
            for left in range(self._rules.games, 0, -2):
                pair = GamePair(first, second, next(self._openings), min(left, 2), self._rules)
                schedule.append((index, _key(pair), pair))
        self._play([(key, pair) for _, key, pair in schedule])
        results: list[list[Points]] = [[] for _ in pairings]
        for index, key, _ in schedule:
            results[index] += self._points.get(key, [])
        if rate:
            _rate(pairings, results)
        if any(len(points) < self._rules.games for points in results):
            raise OutOfTimeError
        return results

    def royale(self, profiles: Sequence[Profile], opponents: int | None = None) -> None:
        """Play a round robin by the circle method, or only its first rounds."""
        seats: list[Profile | None] = [*self._random.sample(profiles, len(profiles))]
        seats += [None] * (len(seats) % 2)
        pairings = []
        for _ in range(len(seats) - 1)[:opponents]:
            facing = zip(seats[: len(seats) // 2], reversed(seats), strict=False)
            pairings += [(first, second) for first, second in facing if first and second]
            seats.insert(1, seats.pop())
        self.battles(pairings)

    def knockout(self, seeded: Sequence[Profile]) -> Profile:
        """Return a knockout's winner. The best seeds get the byes, meet the worst, and win ties."""
        scores: dict[tuple[int, int], float] = {}  # of the better seed, which comes first
        rounds = knockout(len(seeded), lambda lower, better: scores[better, lower] < 0.5)
        while len((ties := next(rounds))[0]) == 2:
            results = self.battles([(seeded[better], seeded[lower]) for better, lower in ties])
            for (better, lower), points in zip(ties, results, strict=True):
                scores[better, lower] = fmean(game.score for game in points)
        return seeded[ties[0][0]]

    def _player(self, profile: Profile) -> Model:
        weights = {self._population.game_type: self._population.block(profile)}
        return {"kind": profile.kind, "weights": weights, "search": profile.model.get("search", {})}

    def _play(self, pairs: list[tuple[str, GamePair]]) -> None:
        self.played += sum(len(self._points.get(key, [])) for key, _ in pairs)
        waiting = [task for task in pairs if task[0] not in self._points]
        tasks = takewhile(lambda task: now() < self._until, waiting)
        saved = now()
        try:
            for (key, _), points in self._pool.as_finished(_play, tasks, ahead=self._pool.slots):
                self._points[key] = points
                self.played += len(points)
                self._report(self.played)
                if now() > saved + SAVE_SECONDS:
                    self._save()
                    saved = now()
        finally:
            self._save()

    def _save(self) -> None:
        save_work(self._population.unfinished_games, {"points": self._points})


def _key(pair: GamePair) -> str:
    """Name a pair in a folder's unfinished games. The text that is hashed must never change."""
    text = "Bout" + repr(pair).removeprefix("GamePair")
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _play(task: tuple[str, GamePair]) -> list[Points]:
    return play_pair(task[1])


def _rate(pairings: Sequence[Pairing], results: Sequence[Sequence[Points]]) -> None:
    """Update the Elo ratings. Points that no one earned are shared out, to keep the mean."""
    games = [(pair, game) for pair, each in zip(pairings, results, strict=True) for game in each]
    bonus = fmean([(1 - sum(points)) / 2 for _, points in games] or [0])
    for (first, second), points in games:
        mine, theirs = first.record, second.record
        first.record = rated(mine, theirs, points, bonus)
        second.record = rated(theirs, mine, points.swapped, bonus)

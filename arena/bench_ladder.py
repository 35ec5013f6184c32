"""Measures how soon a ladder and a gauntlet rate a newcomer, in runs that seeded dice decide."""

import math
import pickle
from collections.abc import Callable, Iterator
from itertools import count
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple

from entrant.arena.bench_ratings import FRESH, Dice, simulate
from entrant.arena.entries import Extension, MatchConfig, entry_for
from entrant.arena.rounds import Rounds
from entrant.arena.schedule import GAUNTLET, LADDER, ROUND_ROBIN, Fixture, Stage
from entrant.arena.standings import Standings

FIELD, SPREAD, TARGET_ELO = 20, 1000, 50
NEWCOMERS_TO_A_FIELD = 10
MOST_GAMES = 4000  # of one newcomer


class _Placing(NamedTuple):
    games: int
    miss: float  # the estimated rating minus the true one
    held: bool  # whether its interval held the truth


def newcomers(count: int, seats: int, field_games: int, seed: int) -> dict[str, Any]:
    """Add each newcomer to a rated field by both schedules, until its interval is narrow enough.

    The field is evenly spaced, in a random order, and has played a round robin. The newcomers'
    true ratings are evenly spaced over the same range.
    """
    placings: dict[str, list[_Placing]] = {LADDER: [], GAUNTLET: []}
    terms = MatchConfig([str(p) for p in range(FIELD)], seats, field_games, ROUND_ROBIN)
    for trial in range(count):
        random = Random(f"{seed}/{trial}")
        if trial % NEWCOMERS_TO_A_FIELD == 0:
            field = random.sample([SPREAD * p / (FIELD - 1) for p in range(FIELD)], FIELD)
            stored = pickle.dumps(
                simulate(terms._replace(balanced=True), Dice(field, FRESH, random))
            )
        elos = [*field, SPREAD * (trial + 0.5) / count]
        for schedule, found in placings.items():
            found.append(_place(pickle.loads(stored), elos, schedule, random))
    ladder, gauntlet = ([each.games for each in found] for found in placings.values())
    share = sum(ladder) / sum(gauntlet)
    residuals = [own - share * other for own, other in zip(ladder, gauntlet, strict=True)]
    return {
        "count": count,
        **{schedule: _summary(found) for schedule, found in placings.items()},
        "share_of_games": round(share, 3),
        "standard_error": round(stdev(residuals) / math.sqrt(count) / fmean(gauntlet), 3),
    }


def _summary(placings: list[_Placing]) -> dict[str, float]:
    return {
        "mean_games": round(fmean(each.games for each in placings), 1),
        "true_error": round(math.sqrt(fmean(each.miss**2 for each in placings)), 1),
        "coverage": round(fmean(each.held for each in placings), 3),
    }


def _place(standings: Standings, elos: list[float], schedule: str, random: Random) -> _Placing:
    before, dice = standings.games, Dice(elos, FRESH, random)
    standings.extend(Extension(before + 1, before + MOST_GAMES, schedule, ["new"], {}, "", {}))
    is_rated = _watcher(standings)
    if schedule == LADDER:
        simulate(standings.terms, dice, standings, is_rated)
    else:
        for fixture in _gauntlet(before, standings.terms.seats):
            standings.add(entry_for(fixture, dice.play(fixture), standings.terms))
            if is_rated():
                break
    ratings = standings.ratings()
    miss = ratings.elo[FIELD] - (elos[FIELD] - fmean(elos))
    return _Placing(standings.games - before, miss, abs(miss) <= (ratings.error(FIELD) or 0))


def _gauntlet(before: int, seats: int) -> Iterator[Fixture]:
    """Deal a gauntlet whose first player is the newcomer, numbered after the field's games."""
    rounds = Rounds(seats, True, lambda: map(str, count()))
    for group in rounds.deal(Stage(FIELD + 1, MOST_GAMES, GAUNTLET)):
        for number, first, setup, players in group:
            lineup = tuple((player - 1) % (FIELD + 1) for player in players)
            yield Fixture(before + number, before + first, setup, lineup)


def _watcher(standings: Standings) -> Callable[[], bool]:
    """Make a test of the newcomer's interval, which looks more often as the target nears."""
    before, seats = standings.games, standings.terms.seats
    due = 8 * seats

    def is_rated() -> bool:
        nonlocal due
        if (games := standings.games - before) < due:
            return False
        excess = (standings.ratings().error(FIELD) or math.inf) / TARGET_ELO
        # An interval shrinks with the square root of the games, so this goes about half of the way.
        due = math.ceil(games * min(max(excess, 1.01), 2) / seats) * seats
        return excess <= 1

    return is_rated

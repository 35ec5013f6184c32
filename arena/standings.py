"""The running totals of a match."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from entrant.arena.elo import estimate
from entrant.arena.match import Fixture
from entrant.arena.referee import Outcome

RESULTS_VERSION = 1
LATE_SECONDS = 0.010  # a move this far over its time counts as late


class Tally:
    """One player's results."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.groups: defaultdict[int, list[float]] = defaultdict(list)
        self.forfeits = self.warned_games = self.moves = self.late_moves = 0
        self.total_seconds = self.max_seconds = 0.0

    def summary(self) -> dict[str, Any]:
        points = [point for group in self.groups.values() for point in group]
        # Games on one opening are not independent, so each complete pair is one sample.
        paired = len({len(group) for group in self.groups.values()}) == 1
        elo = estimate([fmean(group) for group in self.groups.values()] if paired else points)
        return {
            "name": self.name,
            "wins": points.count(1.0),
            "draws": points.count(0.5),
            "losses": points.count(0.0),
            "forfeits": self.forfeits,
            "games_with_warnings": self.warned_games,
            "score": round(fmean(points), 4) if points else None,
            "elo": round(elo.difference, 1) if elo else None,
            "elo_error": round(elo.error, 1) if elo else None,
            "moves": self.moves,
            "late_moves": self.late_moves,
            "mean_seconds": round(self.total_seconds / max(self.moves, 1), 4),
            "max_seconds": round(self.max_seconds, 4),
        }


class Standings:
    def __init__(self, names: Sequence[str], seconds_per_move: float) -> None:
        self.games = 0
        self._tallies = [Tally(name) for name in names]
        self._late_after = seconds_per_move + LATE_SECONDS
        self._endings: Counter[str] = Counter()

    def add(self, fixture: Fixture, outcome: Outcome) -> None:
        self.games += 1
        self._endings["forfeit" if outcome.forfeits else outcome.reason] += 1
        for seat, player in enumerate(fixture.players):
            tally, times = self._tallies[player], outcome.move_seconds[seat]
            tally.groups[fixture.group].append(outcome.points[seat])
            tally.forfeits += seat in outcome.forfeits
            tally.warned_games += outcome.warned(seat)
            tally.moves += len(times)
            tally.late_moves += sum(seconds > self._late_after for seconds in times)
            tally.total_seconds += sum(times)
            tally.max_seconds = max([tally.max_seconds, *times])

    def summary(self) -> dict[str, Any]:
        return {
            "format": "entrant-results",
            "version": RESULTS_VERSION,
            "games": self.games,
            "players": [tally.summary() for tally in self._tallies],
            "endings": dict(sorted(self._endings.items())),
        }

"""What is counted of a set of games, whatever their schedule: tallies, crosstable and ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from entrant.arena.comparisons import Comparisons, add_group
from entrant.arena.elo import interval as elo_interval
from entrant.arena.entries import Entry
from entrant.arena.ratings import Ratings, rate
from entrant.base import formats

AHEAD, LEVEL, BEHIND = range(3)


class Tally:
    """One player's results. A player in several seats of a game counts once for each."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.samples: Counter[float] = Counter()  # its mean points in each complete, new group
        # The same, by the number of games in the group, which varies on a ladder of mixed seats.
        self.samples_by_games: defaultdict[int, Counter[float]] = defaultdict(Counter)
        self.counts: Counter[str] = Counter()
        self.placings: Counter[int] = Counter()  # from 1, in games of more than two seats
        self.points = self.game_score = self.seconds = self.max_seconds = 0.0
        self.figures: dict[str, tuple[float, int]] = {}  # the sum of each, and its count

    def add(self, entry: Entry, seat: int, duplicate: bool) -> None:
        points, best, counts = entry.points[seat], max(entry.points), self.counts
        shared = entry.points.count(best) > 1
        lost = points < best or entry.forfeited[seat]
        counts["losses" if lost else "draws" if shared else "wins"] += 1
        counts["games"] += 1
        counts["forfeits"] += entry.forfeited[seat]
        counts["duplicates"] += duplicate
        counts["games_with_warnings"] += entry.warned[seat]
        counts["fallbacks"] += entry.fallback_moves(seat)
        counts["moves"] += entry.moves[seat]
        counts["late_moves"] += entry.late_moves[seat]
        if len(entry.points) > 2:
            ahead = sum(other > points for other in entry.points)
            self.placings[len(entry.points) if entry.forfeited[seat] else ahead + 1] += 1
        self.points += points
        self.seconds += entry.seconds[seat]
        self.max_seconds = max(self.max_seconds, entry.max_seconds[seat])
        for name, values in (entry.figures or {}).items():
            if (value := values[seat]) is not None:
                total, count = self.figures.get(name, (0.0, 0))
                self.figures[name] = total + value, count + 1

    def summary(self, rating: float | None = None) -> dict[str, Any]:
        elo, games = elo_interval(self.samples_by_games), self.counts["games"]
        keys = ("games", "wins", "draws", "losses", "forfeits", "duplicates", "games_with_warnings")
        return {
            "name": self.name,
            **{key: self.counts[key] for key in keys},
            "score": round(self.points / games, 4) if games else None,
            "elo": round(elo.difference, 1) if elo else None,
            "elo_error": round(elo.error, 1) if elo else None,
            "rating": None if rating is None else round(rating, 1) + 0.0,
            "moves": self.counts["moves"],
            "late_moves": self.counts["late_moves"],
            "mean_seconds": round(self.seconds / max(self.counts["moves"], 1), 4),
            "max_seconds": round(self.max_seconds, 4),
            "fallbacks": self.counts["fallbacks"],
            "elo_interval": [round(elo.low, 1), round(elo.high, 1)] if elo else None,
        }


class Scoreboard:
    """Counts the results of a set of games.

    Give it each game, and then each whole group that does not repeat an earlier one.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.games = self.duplicates = self.void_games = 0
        self.tallies: list[Tally] = []
        # How often the row finished ahead of, level with and behind the column.
        self.crosstable: list[list[list[int]]] = []
        self._endings: Counter[str] = Counter()
        self._seats = 0  # the most in any game
        self._comparisons: Comparisons = {}
        self._loose: dict[int, list[Entry]] = {}  # the new games of groups that are not whole
        for name in names:
            self.add_player(name)

    def add_player(self, name: str) -> None:
        self.tallies.append(Tally(name))
        for row in self.crosstable:
            row.append([0, 0, 0])
        self.crosstable.append([[0, 0, 0] for _ in self.tallies])

    def add_game(self, entry: Entry, duplicate: bool) -> None:
        if entry.void:
            self.void_games += 1
            return
        self.games += 1
        self.duplicates += duplicate
        self._seats = max(self._seats, len(entry.players))
        ending = str(entry.ending).partition(": ")[0]  # the rest is about this game alone
        self._endings["forfeit" if any(entry.forfeited) else ending] += 1
        for seat, player in enumerate(entry.players):
            self.tallies[player].add(entry, seat, duplicate)
        if scores := entry.game_scores():
            for player, score in zip(entry.players, scores, strict=True):
                self.tallies[player].game_score += score
                self.tallies[player].counts["scored_games"] += 1
        for (a, own), (b, other) in combinations(zip(entry.players, entry.points, strict=True), 2):
            if a != b:
                result = LEVEL if own == other else AHEAD if own > other else BEHIND
                self.crosstable[a][b][result] += 1
                self.crosstable[b][a][BEHIND - result] += 1
        if not duplicate:
            self._loose.setdefault(entry.group, []).append(entry)

    def add_group(self, group: Sequence[Entry], repeat: bool) -> None:
        """Count a finished group, which is the games of one line-up on one setup, as one sample.

        Its games are not independent, so they cannot be separate samples. A group that repeats an
        earlier one is no sample. Nor is a group with a void game, since the rest of it favours
        whoever had the better seat.
        """
        self._loose.pop(group[0].group, None)
        if not repeat and not any(entry.void for entry in group):
            add_group(self._comparisons, group)
            seats = [pair for e in group for pair in zip(e.players, e.points, strict=True)]
            for player in set(group[0].players):
                points = [points for seated, points in seats if seated == player]
                tally, mean = self.tallies[player], round(sum(points) / len(points), 6)
                tally.samples[mean] += 1
                tally.samples_by_games[len(group)][mean] += 1

    def beats(self, player: int, other: int) -> bool:
        results = self.crosstable[player][other]
        return results[AHEAD] > results[BEHIND]

    def ratings(self) -> Ratings:
        """Rate the players. A group that is not whole counts as a smaller one."""
        comparisons = dict(self._comparisons)
        for group in self._loose.values():
            add_group(comparisons, group)
        return rate(comparisons, len(self.tallies))

    def summary(self, finished: bool) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the keys that lead the results, and those that end them."""
        ratings = self.ratings()
        leading = {
            "format": "entrant-results",
            "version": formats.RESULTS.version,
            "games": self.games,
            "duplicates": self.duplicates,
            "finished": finished,
            "players": [self._row(player, ratings) for player in range(len(self.tallies))],
            "endings": dict(sorted(self._endings.items())),
        }
        rated = [island for island in ratings.islands if len(island) > 1]
        return leading, {
            "crosstable": [[list(cell) for cell in row] for row in self.crosstable],
            "connected": [[self.tallies[player].name for player in island] for island in rated],
            "void_games": self.void_games,
        }

    def _row(self, player: int, ratings: Ratings) -> dict[str, Any]:
        tally, rating, error = self.tallies[player], ratings.elo[player], ratings.error(player)
        interval = None if error is None else [round(rating - error, 1), round(rating + error, 1)]
        places, scored = range(1, self._seats + 1), tally.counts["scored_games"]
        means = {name: total / count for name, (total, count) in tally.figures.items()}
        return {
            **tally.summary(None if error is None else rating),
            "rating_error": None if error is None else round(error, 1),
            "rating_interval": interval,
            "placings": [tally.placings[place] for place in places] if self._seats > 2 else None,
            "mean_game_score": round(tally.game_score / scored, 1) if scored else None,
            **({"figures": means} if means else {}),
        }

"""A run's tables, derived from its entries. Their memory hardly grows with the games."""

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from typing import Any
from zlib import crc32

from entrant.arena.digests import Digests
from entrant.arena.elo import estimate
from entrant.arena.entries import Entry, MatchConfig
from entrant.arena.ratings import ratings
from entrant.arena.schedule import KNOCKOUT, Fixture, knockout
from entrant.arena.sprt import Sprt
from entrant.base import formats
from entrant.base.errors import InputError
from entrant.base.limits import MAX_MATCH_GAMES

MAX_REPEATS_IN_A_ROW = 100  # groups; an SPRT that meets nothing new would never end
NOTHING_NEW = "no new games"


class Tally:
    """One player's results. A player in several seats of a game counts once for each."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.samples: Counter[float] = Counter()  # its mean points in each complete, new group
        self.counts: Counter[str] = Counter()
        self.points = self.seconds = self.max_seconds = 0.0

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
        self.points += points
        self.seconds += entry.seconds[seat]
        self.max_seconds = max(self.max_seconds, entry.max_seconds[seat])

    def summary(self, rating: float) -> dict[str, Any]:
        elo, games = estimate(self.samples), self.counts["games"]
        keys = ("games", "wins", "draws", "losses", "forfeits", "duplicates", "games_with_warnings")
        return {
            "name": self.name,
            **{key: self.counts[key] for key in keys},
            "score": round(self.points / games, 4) if games else None,
            "elo": round(elo.difference, 1) if elo else None,
            "elo_error": round(elo.error, 1) if elo else None,
            "rating": round(rating, 1) if elo else None,
            "moves": self.counts["moves"],
            "late_moves": self.counts["late_moves"],
            "mean_seconds": round(self.seconds / max(self.counts["moves"], 1), 4),
            "max_seconds": round(self.max_seconds, 4),
            "fallbacks": self.counts["fallbacks"],
        }


class Standings:
    def __init__(self, terms: MatchConfig) -> None:
        if not 0 < terms.games <= MAX_MATCH_GAMES:
            raise InputError(f"a run has 1 to {MAX_MATCH_GAMES} games, not {terms.games}")
        self.terms = terms
        self.games = self.duplicates = self.games_with_fallbacks = 0
        self.tallies = [Tally(name) for name in terms.names]
        self.sprt = Sprt(**terms.sprt) if terms.sprt else None  # type: ignore[arg-type]
        self.llr = 0.0
        self.stopped: str | None = None  # the SPRT's verdict, or why it has none
        self._wins = [[0.0] * len(terms.names) for _ in terms.names]
        self._new_wins = [[0.0] * len(terms.names) for _ in terms.names]  # without repeats
        self._endings: Counter[str] = Counter()
        self._fixtures = array("H")  # a checksum for each game number; 0 if it is not played
        self._open_groups: dict[int, list[Entry]] = {}
        self._repeats_in_a_row = 0
        self._digests = Digests(2 * terms.games)  # of games and of groups

    def has(self, fixture: Fixture) -> bool:
        known = self._fixtures[fixture.number] if fixture.number < len(self._fixtures) else 0
        if known and known != _checksum(fixture.setup, fixture.players):
            raise InputError(
                f"game {fixture.number} had another opening or other players; "
                "a file that the run reads has changed"
            )
        return bool(known)

    def beats(self, player: int, other: int) -> bool:
        return self._wins[player][other] > self._wins[other][player]

    def add(self, entry: Entry) -> None:
        """A game whose number is known already is ignored."""
        if not 0 < entry.game <= self.terms.games or min(entry.players) < 0:
            raise ValueError("no such game")
        self._fixtures.frombytes(bytes(2 * max(entry.game + 1 - len(self._fixtures), 0)))
        if self._fixtures[entry.game]:
            return
        self._fixtures[entry.game] = _checksum(entry.setup, entry.players)
        duplicate = not self._digests.add(int(entry.digest, 16))
        self.games += 1
        self.duplicates += duplicate
        self.games_with_fallbacks += any(entry.warned)
        ending = str(entry.ending).partition(": ")[0]  # the rest is about this game alone
        self._endings["forfeit" if any(entry.forfeited) else ending] += 1
        for seat, player in enumerate(entry.players):
            self.tallies[player].add(entry, seat, duplicate)
        _count_wins(self._wins, entry)
        group = self._open_groups.setdefault(entry.group, [])
        group.append(entry)
        if len(group) == self.terms.seats:
            self._add_group(self._open_groups.pop(entry.group))

    def _add_group(self, group: list[Entry]) -> None:
        """Games on one setup are not independent, so a group is one sample; a repeat is none."""
        if self._digests.add(1 + sum(int(entry.digest, 16) for entry in group)):
            self._repeats_in_a_row = 0
            for entry in group:
                _count_wins(self._new_wins, entry)
            seats = [pair for e in group for pair in zip(e.players, e.points, strict=True)]
            for player in set(group[0].players):
                points = [points for seated, points in seats if seated == player]
                self.tallies[player].samples[round(sum(points) / len(points), 6)] += 1
        else:
            self._repeats_in_a_row += 1
        if self.sprt and not self.stopped:
            self.llr = self.sprt.llr(self.tallies[0].samples, self.terms.seats)
            stale = self._repeats_in_a_row >= MAX_REPEATS_IN_A_ROW
            self.stopped = self.sprt.verdict(self.llr) or (NOTHING_NEW if stale else None)

    def summary(self) -> dict[str, Any]:
        rated = list(zip(self.tallies, ratings(self._new_wins), strict=True))
        shown = [rating for tally, rating in rated if estimate(tally.samples)]
        centre = sum(shown) / max(len(shown), 1)
        results = {
            "format": "entrant-results",
            "version": formats.RESULTS.version,
            "games": self.games,
            "duplicates": self.duplicates,
            "finished": bool(self.stopped) or self.games == self.terms.games,
            "players": [tally.summary(rating - centre) for tally, rating in rated],
            "endings": dict(sorted(self._endings.items())),
        }
        if self.terms.seats == 2:
            results["pairs"] = [self.tallies[0].samples[cell / 4] for cell in range(5)]
        if self.sprt:
            bounds = [round(bound, 3) for bound in self.sprt.bounds]
            state = {"llr": round(self.llr, 3), "bounds": bounds, "verdict": self.stopped}
            state["games_with_fallbacks"] = self.games_with_fallbacks
            results["sprt"] = {**self.sprt._asdict(), **state}
        if self.terms.schedule == KNOCKOUT and results["finished"]:
            *_, [(champion,)] = knockout(len(self.tallies), self.beats)
            results["champion"] = self.terms.names[champion]
        return results


def _count_wins(wins: list[list[float]], entry: Entry) -> None:
    for (a, own), (b, other) in permutations(zip(entry.players, entry.points, strict=True), 2):
        if a != b:
            wins[a][b] += 0.5 if own == other else own > other


def _checksum(setup: str, players: Sequence[int]) -> int:
    return 1 + crc32(f"{setup}{list(players)}".encode()) % 0xFFFF

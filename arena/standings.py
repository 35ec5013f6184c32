"""A run's tables, derived from its entries. Their memory hardly grows with the games."""

from array import array
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from entrant.arena.digests import Digests
from entrant.arena.entries import Entry, Extension, MatchConfig, MisfitError
from entrant.arena.ratings import Ratings
from entrant.arena.schedule import KNOCKOUT, LADDER, SCHEDULES, Fixture, Lineup, knockout
from entrant.arena.scoreboard import Scoreboard
from entrant.arena.sprt import Sprt
from entrant.base.errors import InputError
from entrant.base.limits import MAX_MATCH_GAMES, MAX_MATCH_PLAYERS

MAX_REPEATS_IN_A_ROW = 100  # groups; an SPRT that meets nothing new would never end
NOTHING_NEW = "no new games"


class Standings:
    def __init__(self, terms: MatchConfig) -> None:
        self.terms = _within_limits(terms)
        self.games = 0  # with the void ones, which the scoreboard counts apart
        self.duplicates = self.games_with_fallbacks = 0
        self.scoreboard = Scoreboard(terms.names)
        self.tallies = self.scoreboard.tallies
        self.sprt = Sprt(**terms.sprt) if terms.sprt else None  # type: ignore[arg-type]
        self.llr = 0.0
        self.stopped: str | None = None  # the SPRT's verdict, or why it has none
        self._fixtures = array("H")  # a checksum for each game number; 0 if it is not played
        self._results = array("H")  # and one of its points
        self._open_groups: dict[int, list[Entry]] = {}
        self._repeats_in_a_row = 0
        self._digests = Digests(2 * terms.games)  # of games and of groups
        # A ladder's line-ups, each with a number from 1, and that number for each group begun.
        self._lineups: list[Lineup | None] = [None]
        self._lineup_numbers: dict[Lineup, int] = {}
        self._groups = array("I")

    def extend(self, extension: Extension) -> None:
        """Take on more games, and any newcomers. One that is known already is ignored."""
        if extension in self.terms.extensions:
            return
        if extension.schedule not in SCHEDULES:
            raise ValueError("no such run")
        self.terms = _within_limits(self.terms.extended(extension))
        self._digests.reserve(2 * self.terms.games)
        for name in extension.names:
            self.scoreboard.add_player(name)

    def lineup_of(self, group: int) -> Lineup | None:
        """Return the first line-up of a ladder's group, if any game of it has been played."""
        return self._lineups[self._groups[group] if group < len(self._groups) else 0]

    def has(self, fixture: Fixture) -> bool:
        known = self._fixtures[fixture.number] if fixture.number < len(self._fixtures) else 0
        if known and known != _checksum(fixture.setup, fixture.players):
            raise InputError(
                f"game {fixture.number} had another opening or other players; "
                "a file that the run reads has changed"
            )
        return bool(known)

    def is_capped(self) -> bool:
        """Tell whether an SPRT has played all its games without a verdict, and may have more."""
        ended = self.games == self.terms.games < MAX_MATCH_GAMES
        return bool(self.sprt) and not self.stopped and ended

    def beats(self, player: int, other: int) -> bool:
        return self.scoreboard.beats(player, other)

    def ratings(self) -> Ratings:
        return self.scoreboard.ratings()

    def add(self, entry: Entry) -> None:
        """Count a finished game, unless a game with its number has been counted already."""
        if not 0 < entry.game <= self.terms.games or min(entry.players) < 0:
            raise ValueError("no such game")
        for checksums in self._fixtures, self._results:
            checksums.frombytes(bytes(2 * max(entry.game + 1 - len(checksums), 0)))
        if self._fixtures[entry.game]:
            return
        self._fixtures[entry.game] = _checksum(entry.setup, entry.players)
        self._results[entry.game] = _result_checksum(entry)
        duplicate = not entry.void and not self._digests.add(int(entry.digest, 16))
        self.games += 1
        self.duplicates += duplicate
        self.games_with_fallbacks += any(entry.warned)
        self.scoreboard.add_game(entry, duplicate)
        group = self._open_groups.setdefault(entry.group, [])
        group.append(entry)
        if len(group) == 1 and self.terms.schedule == LADDER:
            self._note_lineup(entry)
        if len(group) == len(entry.players):
            self._add_group(self._open_groups.pop(entry.group))

    def agrees_with(self, entry: Entry) -> bool:
        """Tell whether the game that counts under this entry's number had the same result."""
        return self._results[entry.game] == _result_checksum(entry)

    def _note_lineup(self, entry: Entry) -> None:
        if not 0 < entry.group <= entry.game:
            raise ValueError("no such group")
        shift = entry.group - entry.game
        lineup = (*entry.players[shift:], *entry.players[:shift])
        if lineup not in self._lineup_numbers:
            self._lineup_numbers[lineup] = len(self._lineups)
            self._lineups.append(lineup)
        self._groups.extend([0] * (entry.group + 1 - len(self._groups)))
        self._groups[entry.group] = self._lineup_numbers[lineup]

    def _add_group(self, group: list[Entry]) -> None:
        if any(entry.void for entry in group):
            self.scoreboard.add_group(group, repeat=False)
            return
        repeat = not self._digests.add(1 + sum(int(entry.digest, 16) for entry in group))
        self._repeats_in_a_row = self._repeats_in_a_row + 1 if repeat else 0
        self.scoreboard.add_group(group, repeat)
        if self.sprt and not self.stopped:
            self.llr = self.sprt.llr(self.tallies[0].samples, self.terms.seats)
            stale = self._repeats_in_a_row >= MAX_REPEATS_IN_A_ROW
            self.stopped = self.sprt.verdict(self.llr) or (NOTHING_NEW if stale else None)

    @property
    def finished(self) -> bool:
        return bool(self.stopped) or self.games == self.terms.games

    def summary(self) -> dict[str, Any]:
        results, last = self.scoreboard.summary(self.finished)
        if self.terms.seats == 2:
            results["pairs"] = [self.tallies[0].samples[cell / 4] for cell in range(5)]
        if self.sprt:
            bounds = [round(bound, 3) for bound in self.sprt.bounds]
            state = {"llr": round(self.llr, 3), "bounds": bounds, "verdict": self.stopped}
            state["games_with_fallbacks"] = self.games_with_fallbacks
            results["sprt"] = {**self.sprt._asdict(), **state}
        if self.terms.schedule == KNOCKOUT and self.finished:
            *_, [(champion,)] = knockout(len(self.tallies), self.beats)
            results["champion"] = self.terms.names[champion]
        return results | last


def _within_limits(terms: MatchConfig) -> MatchConfig:
    if not 0 < terms.games <= MAX_MATCH_GAMES:
        raise MisfitError(f"a run has 1 to {MAX_MATCH_GAMES} games, not {terms.games}")
    if max(len(terms.names), terms.seats) > MAX_MATCH_PLAYERS:
        raise MisfitError(f"a run has at most {MAX_MATCH_PLAYERS} players or seats")
    return terms


def _result_checksum(entry: Entry) -> int:
    return _checksum(str(list(map(float, entry.points))), entry.players)


def _checksum(setup: str, players: Sequence[int]) -> int:
    return 1 + crc32(f"{setup}{list(players)}".encode()) % 0xFFFF

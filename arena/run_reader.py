"""Reads a run's journal as it grows, and says what its games were played under."""

from argparse import ArgumentError, ArgumentParser
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path

from entrant.arena.entries import Entry, MatchConfig, from_line
from entrant.arena.games import replay_file
from entrant.arena.journal import Bookmark
from entrant.arena.match_spec import MATCH, MatchSpec
from entrant.arena.run_folder import RunFolder, take_line
from entrant.arena.standings import Standings
from entrant.base.errors import InputError


class RunReader:
    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self._bookmark = Bookmark()
        header = self.folder.journal.header(self._bookmark)
        with self.faults():
            self.standings = Standings(from_line(MatchConfig, header))
        self._recorded_game: str | None = None

    def faults(self) -> AbstractContextManager[None]:
        """Blame the line that was read last for whatever does not fit."""
        return self.folder.checking(self._bookmark)

    def new_entries(self) -> Iterator[Entry]:
        """Add the lines that have come since the last call to the standings; yield the games."""
        with self.faults():
            for number, fields in self.folder.journal.entries(self._bookmark):
                known, place = self.standings.games, f"{self.folder.journal.path}: line {number}"
                entry = take_line(self.standings, fields, place)
                if entry and self.standings.games > known:
                    yield entry

    def game(self) -> str | None:
        """Name the game. A run of objects has no command line, so there a record tells."""
        if arguments := self.standings.terms.arguments:
            return str(arguments[0])
        if not self._recorded_game:
            first = next((f for _, f in self.folder.journal.entries() if "game" in f), None)
            if first is None:
                return None
            record = self.folder.record_of(Entry(**first))
            if record is None:
                raise InputError(f"{self.folder.path}: no record says which game it is a run of")
            self._recorded_game = str(replay_file(str(record))[0].facts["game"])
        return self._recorded_game

    def traits(self, entry: Entry) -> dict[str, str]:
        """Return a game's traits, such as its size, by which ``ratings --by`` splits the results.

        A journal of the first release lacks them, so they are derived from the run's flags and the
        game's setup.
        """
        traits = entry.traits
        if traits is None and self._spec:
            traits = MATCH.of(self._spec.game).traits(self._spec, entry.setup)
        return {**(traits or {}), "seats": str(len(entry.players))}

    @cached_property
    def _spec(self) -> MatchSpec | None:
        """Read only the game's own flags, since the players' files may be gone."""
        if not (arguments := self.standings.terms.arguments):
            return None
        parser = ArgumentParser(add_help=False, exit_on_error=False)
        for option in MATCH.of(arguments[0]).options:
            if option.default is not False:
                action = "append" if isinstance(option.default, list) else "store"
                parser.add_argument(
                    option.flag, action=action, type=option.parse, default=option.default
                )
        with suppress(ArgumentError):
            given, _ = parser.parse_known_args(arguments[1:])
            return MatchSpec(arguments[0], game_options=vars(given))
        return None

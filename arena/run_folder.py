"""The folder in which a run keeps its journal, its games and its results."""

import json
from pathlib import Path

from entrant.arena.entries import Entry, Terms
from entrant.arena.journal import Journal
from entrant.arena.referee import Outcome
from entrant.arena.standings import Standings
from entrant.base.errors import InputError
from entrant.base.files import write_atomically

_MISFITS = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError)


class RunFolder:
    """Write to it only inside ``journal.locked()``."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = Journal(path, "match")

    def begin(self, terms: Terms) -> None:
        """A run that never finished a game leaves nothing worth keeping."""
        played = self.journal.path.exists() and next(self.journal.entries(), None)
        if played or any(self.path.glob("game-*")) or (self.path / "results.json").exists():
            raise InputError(
                f"{self.path}: holds an earlier match; use 'entrant resume', or another folder"
            )
        self.journal.begin(terms._asdict())

    def read_standings(self) -> Standings:
        header, line = self.journal.header(), 1
        try:
            standings = Standings(Terms(**header))
            for line, fields in self.journal.entries():  # noqa: B007
                standings.add(Entry(**fields))
        except InputError:
            raise
        except _MISFITS:
            raise InputError(f"{self.journal.path}: line {line} has the wrong fields") from None
        return standings

    def save_game(self, entry: Entry, outcome: Outcome) -> None:
        """The journal comes last, so that every game in it has its files."""
        stem = f"game-{entry.game:04}"
        for suffix, record in outcome.records.items():
            write_atomically(self.path / f"{stem}{suffix}", record, durable=False)
        for seat, text in outcome.stderr.items():
            write_atomically(self.path / f"{stem}-seat-{seat + 1}.log", text + "\n", durable=False)
        self.journal.append(entry._asdict())

    def save_results(self, results: object) -> None:
        write_atomically(self.path / "results.json", json.dumps(results, indent=1) + "\n")

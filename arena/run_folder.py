"""The folder in which a run keeps its journal, its games and its results."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from entrant.arena.entries import Entry, Extension, MatchConfig, MisfitError, from_line
from entrant.arena.fingerprints import fingerprints
from entrant.arena.games import record_suffixes
from entrant.arena.journal import Bookmark, Journal, Line
from entrant.arena.players import Player
from entrant.arena.referee import Outcome
from entrant.arena.standings import Standings
from entrant.base.errors import InputError
from entrant.base.files import read_text, write_atomically
from entrant.base.unread import warn, warn_of_unknown
from entrant.protocol.host.fallbacks import GREETING, Fallback

_MISFITS = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError)


class RunFolder:
    """Reads and writes a run's files. Write only inside ``journal.locked()``."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = Journal(path, "match")

    def begin(self, terms: MatchConfig, players: Sequence[Player] = ()) -> None:
        """Start a new run's journal, and refuse a folder that holds finished games."""
        played = self.journal.path.exists() and next(self.journal.entries(), None)
        if played or any(self.path.glob("game-*")) or (self.path / "results.json").exists():
            raise InputError(
                f"{self.path}: holds an earlier match; use 'entrant resume', "
                "with --games N to raise its total or an SPRT's cap, or another folder"
            )
        self.journal.begin(terms._replace(files=fingerprints(players, self.path)).header())

    def read_standings(self, entries: list[Entry] | None = None) -> Standings:
        """Rebuild the standings from the journal. Each game that counts is added to ``entries``."""
        bookmark = Bookmark()
        with self.checking(bookmark):
            standings = Standings(from_line(MatchConfig, self.journal.header(bookmark)))
            for number, fields in self.journal.entries(bookmark):
                entry = take_line(standings, fields, f"{self.journal.path}: line {number}")
                if entry and entries is not None and len(entries) < standings.games:
                    entries.append(entry)
        return standings

    @contextmanager
    def checking(self, bookmark: Bookmark) -> Iterator[None]:
        """Blame the line that was read last for whatever does not fit."""
        try:
            yield
        except _MISFITS as error:
            if isinstance(error, InputError) and not isinstance(error, MisfitError):
                raise
            where = f"{self.journal.path}: line {bookmark.number}"
            cause = f": {error}" if isinstance(error, MisfitError) else ""
            raise InputError(f"{where} has the wrong fields{cause}") from None

    def record_of(self, entry: Entry) -> Path | None:
        paths = (self._stem(entry).with_suffix(suffix) for suffix in record_suffixes())
        return next((path for path in paths if path.is_file()), None)

    def _stem(self, entry: Entry) -> Path:
        return self.path / f"game-{entry.game:04}"

    def save_game(self, entry: Entry, outcome: Outcome) -> None:
        """Write a game's records and logs, and its line in the journal.

        The journal comes last, so that every game in it has its files.
        """
        stem = self._stem(entry)
        for suffix, record in outcome.records.items():
            write_atomically(stem.with_suffix(suffix), record, durable=False)
        for seat, text in outcome.stderr.items():
            write_atomically(log_path(stem, seat), text + "\n", durable=False)
        if outcome.fallbacks:
            write_atomically(fallbacks_path(stem), _fallback_lines(entry, outcome), durable=False)
        else:  # that of an earlier try at this game, which a crash kept out of the journal
            fallbacks_path(stem).unlink(missing_ok=True)
        self.journal.append(entry.line())

    def save_extension(self, extension: Extension) -> None:
        self.journal.append({"extension": extension._asdict()})

    def save_results(self, results: object) -> None:
        write_atomically(self.path / "results.json", json.dumps(results, indent=1) + "\n")


def take_line(standings: Standings, fields: Line, place: str = "the journal") -> Entry | None:
    """Apply a line of a journal to the standings, and return it if it is a game."""
    if "extension" in fields:
        warn_of_unknown(place, fields, ["extension"])
        standings.extend(from_line(Extension, fields["extension"]))
        return None
    entry = from_line(Entry, fields)
    for key, value in fields.items():
        if isinstance(value, list) and len(value) != len(entry.players):
            raise MisfitError(f"'{key}' has {len(value)} items for {len(entry.players)} players")
    if any(len(each) != len(entry.players) for each in (entry.figures or {}).values()):
        raise MisfitError("'figures' lacks an item for each player")
    standings.add(entry)
    if not standings.agrees_with(entry):
        warn(f"{place}: game {entry.game} has another result on an earlier line, which counts")
    return entry


def log_path(record: Path, seat: int) -> Path:
    """Name the file that keeps what a seat, counted from 0, wrote on stderr during a game."""
    return record.with_name(f"{record.stem}-seat-{seat + 1}.log")


def fallbacks_path(record: Path) -> Path:
    """Name the file that keeps the failures of a game's bots."""
    return record.with_name(f"{record.stem}-fallbacks.jsonl")


def _fallback_lines(entry: Entry, outcome: Outcome) -> str:
    lines = [
        json.dumps({"game": entry.game, "seat": seat + 1, **failure._asdict()}) + "\n"
        for seat, failures in outcome.fallbacks.items()
        for failure in failures
    ]
    return GREETING.decode() + "".join(lines)


def fallbacks_of(record: Path) -> dict[int, list[Fallback]]:
    """Read the failures that a run keeps beside a record, by seat from 0."""
    found: dict[int, list[Fallback]] = {}
    path = fallbacks_path(record)
    for line in read_text(path).split("\n") if path.is_file() else ():
        with suppress(*_MISFITS, RecursionError):  # the first line names the format
            fields = json.loads(line)
            failure = Fallback.read(fields)
            found.setdefault(int(fields["seat"]) - 1, []).append(failure)
    return found


def entry_of(record: Path) -> Entry | None:
    """Find a record's game in the journal beside it, if the record lies in a run's folder."""
    if number := re.fullmatch("game-([0-9]{4,9})", record.stem):
        with suppress(InputError, TypeError):
            lines = (fields for _, fields in RunFolder(record.parent).journal.entries())
            return next((Entry(**f) for f in lines if f.get("game") == int(number[1])), None)
    return None

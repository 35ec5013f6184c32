"""Follows the folders of matches, leagues and training runs as they grow."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

from entrant.arena.entries import Entry
from entrant.arena.games import replay_file
from entrant.arena.journal import Bookmark, Journal
from entrant.arena.league import League
from entrant.arena.run_folder import RunFolder
from entrant.arena.run_reader import RunReader
from entrant.arena.views.pages.replay_page import replay_page
from entrant.arena.views.tables import ranking, standings_notes
from entrant.base import formats
from entrant.base.errors import InputError, reading
from entrant.base.files import read_json_object

LATEST_GAMES = 30
MAX_POINTS = 500  # of a curve, as it is sent

Fields = dict[str, Any]
Point = TypeVar("Point")


class Follower(Protocol):
    def view(self) -> Fields:
        """Take in what is new, and describe the run."""


def thinned(points: Sequence[Point]) -> list[Point]:
    """Take evenly spaced points of a long curve, and its last."""
    return [*points[: -1 : len(points) // MAX_POINTS + 1], *points[-1:]]


def _standings(results: Fields) -> Fields:
    return {"results": results, "ranking": ranking(results), "notes": standings_notes(results)}


class MatchFollower:
    def __init__(self, folder: Path) -> None:
        self._reader = RunReader(folder)
        self._latest: deque[Entry] = deque(maxlen=LATEST_GAMES)
        self._llr: list[tuple[int, float]] = [(0, 0.0)]
        self._view: Fields = {}

    def view(self) -> Fields:
        standings = self._reader.standings
        before = standings.games, standings.terms
        for entry in self._reader.new_entries():
            self._latest.appendleft(entry)
            if standings.llr != self._llr[-1][1]:
                self._llr.append((standings.games, standings.llr))
        if not self._view or before != (standings.games, standings.terms):
            with self._reader.faults():
                self._view = _standings(standings.summary()) | {
                    "kind": "match",
                    "total": standings.terms.games,
                    "game": self._game(),
                    "llr": thinned(self._llr),
                    "latest": [self._row(entry) for entry in self._latest],
                }
        return self._view

    def _game(self) -> str | None:
        with suppress(InputError):  # the tables need no record
            return self._reader.game()
        return None

    def _row(self, entry: Entry) -> Fields:
        names = self._reader.standings.terms.names
        return {
            "number": entry.game,
            "players": [names[player] for player in entry.players],
            "points": entry.points,
            "ending": str(entry.ending),
            "faulty": any(entry.forfeited) or any(entry.warned),
        }


class TrainingFollower:
    def __init__(self, folder: Path) -> None:
        self._title = str(Journal(folder, "training").header().get("kind"))
        self._checkpoint = folder / "checkpoint.json"
        self._stamp = 0
        self._progress: Fields = {"curves": {}}

    def view(self) -> Fields:
        if self._checkpoint.exists() and self._stamp != self._checkpoint.stat().st_mtime_ns:
            stamp, fields = self._checkpoint.stat().st_mtime_ns, read_json_object(self._checkpoint)
            with reading(str(self._checkpoint)):
                fields = formats.CHECKPOINT.upgrade(fields)
                curves = _curves([(row.pop("at"), row) for row in fields["history"]])
                facts = {"unit": fields.get("unit"), "seconds": float(fields["seconds"])}
            self._stamp, self._progress = stamp, {"curves": curves, **facts}
        return {"kind": "training", "title": self._title, **self._progress}


class TuningFollower:
    def __init__(self, folder: Path) -> None:
        self._journal, self._bookmark = Journal(folder, "tuning"), Bookmark()
        self._journal.header(self._bookmark)
        self._history: list[tuple[float, Fields]] = []

    def view(self) -> Fields:
        with reading(str(self._journal.path)):
            lines = self._journal.entries(self._bookmark)
            self._history += [(line["iteration"], line["values"]) for _, line in lines]
            curves = _curves(thinned(self._history))
        return {"kind": "training", "title": "tuning", "unit": "iteration", "curves": curves}


def _curves(history: Sequence[tuple[float, Fields]]) -> dict[str, list[tuple[float, float]]]:
    names = dict.fromkeys(name for _, row in history for name in row)
    return {
        name: thinned([(float(at), float(row[name])) for at, row in history if name in row])
        for name in names
    }


class Run:
    """A folder that was named at start-up. It may get its journal later, or a new one."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.resolve().name
        self._follower: Follower | None = None

    def view(self) -> Fields:
        if not RunFolder(self.folder).journal.path.exists():
            self._follower = None
            return {"kind": "waiting"}
        follower, self._follower = self._follower or self._open(), None  # a fault starts it anew
        view, self._follower = follower.view(), follower
        return view

    def record(self, number: int) -> tuple[Path, Entry]:
        """Find a game's record, which must lie in the run's own folder."""
        folder = RunFolder(self.folder)
        with reading(str(folder.journal.path)):
            lines = (fields for _, fields in folder.journal.entries())
            entry = next((Entry(**each) for each in lines if each.get("game") == number), None)
        path = entry and folder.record_of(entry)
        if not (entry and path and path.resolve().parent == self.folder.resolve()):
            raise InputError(f"{self.name} holds no record of game {number}")
        return path, entry

    def replay_page(self, number: int, home: str) -> str:
        path, entry = self.record(number)
        return replay_page(path, replay_file(str(path)), entry=entry, home=home)

    def _open(self) -> Follower:
        for kind in TrainingFollower, TuningFollower:
            with suppress(InputError):  # the journal is of another kind
                return kind(self.folder)
        return MatchFollower(self.folder)


class AllRuns:
    """Puts each game's matches among several runs on one scale, as ``entrant ratings`` does."""

    name = "All matches"

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        self._leagues: dict[tuple[Path, ...], League] = {}

    def view(self) -> Fields:
        by_game: dict[str | None, tuple[Path, ...]] = {}
        for run in self._runs:
            if (view := run.view())["kind"] == "match" and view["results"]["games"]:
                by_game[view["game"]] = (*by_game.get(view["game"], ()), run.folder)
        if not by_game:
            return {"kind": "waiting"}
        known, self._leagues = self._leagues, {}  # a fault starts them anew
        leagues = {each: known.get(each) or League(list(each)) for each in by_game.values()}
        views = []
        for game, folders in by_game.items():
            _, total = leagues[folders].read()
            facts: Fields = {"game": game, "total": total, "latest": []}
            views.append(_standings(leagues[folders].summary()) | facts)
        self._leagues = leagues
        return {"kind": "matches", "views": views}


def runs_in(folder: Path) -> list[Run]:
    """Take a folder as a run, or as the runs that lie directly in it."""
    own = RunFolder(folder).journal.path
    inner = [] if own.exists() else sorted(path.parent for path in folder.glob(f"*/{own.name}"))
    if not (own.exists() or inner) and any(p.stem != own.stem for p in folder.iterdir()):
        raise InputError(f"{folder}: holds no run, since it has no {own.name}")
    return [Run(each) for each in inner or [folder]]


def is_match(run: Run) -> bool:
    """Tell whether a run is a match, or has not begun and so may become one."""
    journal = RunFolder(run.folder).journal
    with suppress(InputError):
        return not journal.path.exists() or bool(journal.header())
    return False

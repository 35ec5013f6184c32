"""A run's page: its ratings, its crosstable, and links to a replay page for each game."""

import os
import re
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from entrant.arena.entries import Entry
from entrant.arena.executors import open_pool
from entrant.arena.games import replay_file
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings
from entrant.arena.views.pages.page import STAMP_BYTES, page_text, save_page
from entrant.arena.views.pages.replay_page import replay_page
from entrant.arena.views.tables import ranking, standings_notes
from entrant.base.errors import InputError, reading
from entrant.base.files import read_start
from entrant.base.version import VERSION

_STAMP = re.compile(rb'data-stamp="[0-9a-f]{32}"')


class GamePage(NamedTuple):
    """Describes one replay page that is to be written."""

    entry: Entry
    record: Path | None
    path: Path
    home: Path


def game_pages(folder: RunFolder, entries: list[Entry], home: Path, most: int) -> list[GamePage]:
    """Choose the games that get a replay page, in a folder beside the run's page.

    Games with forfeits come first, then games with fallbacks, then the latest games.
    """
    judged = (entry for entry in entries if not entry.void)
    chosen = sorted(judged, key=lambda e: (any(e.forfeited), any(e.warned), e.game), reverse=True)
    shelf = _shelf(home)
    return [
        GamePage(entry, folder.record_of(entry), shelf / f"game-{entry.game:04}.html", home)
        for entry in chosen[:most]
    ]


def write_game_pages(pages: list[GamePage], jobs: int) -> Iterator[tuple[GamePage, str | None]]:
    """Write the replay pages, and yield each as it is done, with the reason if it failed."""
    if jobs == 1:
        yield from ((page, _write_game_page(page)) for page in pages)
        return
    with open_pool(jobs) as pool:
        yield from pool.as_finished(_write_game_page, pages, ahead=jobs)


def _write_game_page(page: GamePage) -> str | None:
    """Write one replay page unless it is up to date, and return the reason if that fails."""
    if page.record is None:
        return f"game {page.entry.game} has no record"
    try:
        stored = page.record.stat()
        sources = (VERSION, page.entry, page.home.name, stored.st_size, stored.st_mtime_ns)
        stamp = blake2b(repr(sources).encode(), digest_size=16).hexdigest()
        if page.path.is_file() and stamp.encode() in read_start(page.path, STAMP_BYTES):
            return None
        replays, home = replay_file(str(page.record)), f"../{_address(page.home.name)}"
        text = replay_page(page.record, replays, entry=page.entry, home=home, stamp=stamp)
    except InputError as error:
        return str(error)
    save_page(page.path, text)
    return None


def remove_other_pages(home: Path, kept: list[GamePage]) -> None:
    """Delete the games' pages that were written for ``home`` and that it no longer links."""
    paths = {page.path for page in kept}
    for path in _shelf(home).glob("game-*.html"):
        named = re.fullmatch(r"game-[0-9]+", path.stem) and path.is_file()
        if named and path not in paths and _STAMP.search(read_start(path, STAMP_BYTES)):
            path.unlink()


def _shelf(home: Path) -> Path:
    return home.with_name(f"{home.stem}-games")


def ratings_page(
    folder: RunFolder, standings: Standings, entries: list[Entry], pages: list[GamePage]
) -> str:
    """Make a run's page, with links to the replay ``pages`` that were written."""
    links = {
        page.entry.game: f"{_address(page.path.parent.name)}/{page.path.name}" for page in pages
    }
    name, results = folder.path.resolve().name, standings.summary()
    with reading(str(folder.journal.path)):
        games = [
            [e.game, e.players, e.points, e.forfeited, str(e.ending), _failed(e), links.get(e.game)]
            for e in sorted(entries, key=lambda entry: entry.game)
            if not e.void
        ]
        data: dict[str, object] = {
            "name": name,
            "schedule": standings.terms.schedule,
            "players": results["players"],
            "notes": standings_notes(results),
            "crosstable": results["crosstable"],
            "ranking": ranking(results),
            "games": games,
        }
        return page_text("ratings", f"{name} - ratings", data, ["game_list.js"])


def _failed(entry: Entry) -> dict[int, int]:
    """Give the fallback moves of each seat whose bot failed."""
    return {seat: entry.fallback_moves(seat) for seat, warned in enumerate(entry.warned) if warned}


def _address(name: str) -> str:
    return quote(os.fsencode(name), safe="")

"""``entrant ratings``."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from entrant.arena.entries import Entry
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings
from entrant.arena.views.pages.page import require_page_path, save_page
from entrant.arena.views.pages.ratings_page import game_pages, ratings_page, write_game_pages
from entrant.arena.views.progress import open_display
from entrant.arena.views.tables import standings_table
from entrant.base.errors import printable
from entrant.base.limits import MAX_JOBS, MAX_MATCH_GAMES
from entrant.base.options import whole_number
from entrant.cli.arguments import add_json


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the --out of a match")
    add("--html", type=Path, metavar="OUT", help="write them as a page, with a replay of each game")
    add(
        "--replays",
        type=whole_number(0),
        default=MAX_MATCH_GAMES,
        metavar="N",
        help="write only so many replays: the forfeits, then the latest games",
    )
    add(
        "-j",
        "--jobs",
        type=whole_number(1, MAX_JOBS),
        default=1,
        metavar="N",
        help="pages at a time",
    )
    add_json(parser)
    args = parser.parse_args(arguments)
    folder = RunFolder(args.folder)
    standings = _write_pages(args, folder) if args.html else folder.read_standings()
    show(standings.summary(), args.json)


def _write_pages(args: Namespace, folder: RunFolder) -> Standings:
    require_page_path(args.html, folder.journal.path)
    entries: list[Entry] = []
    standings = folder.read_standings(entries)
    pages, written = game_pages(folder, entries, args.html, args.replays), []
    with open_display(0, len(pages)) as display:
        for done, (page, fault) in enumerate(write_game_pages(pages, args.jobs), 1):
            warnings = [f"entrant: warning: no replay: {fault}"] if fault else []
            display.step(done, "replays", warnings, notable=bool(fault))
            written += [] if fault else [page]
    save_page(args.html, ratings_page(folder, standings, entries, written))
    print(printable(f"wrote {args.html}, with {len(written)} replays"), file=sys.stderr)
    return standings


def show(results: dict[str, object], as_json: bool) -> None:
    print(json.dumps(results) if as_json else standings_table(results))

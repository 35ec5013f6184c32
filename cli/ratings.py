"""``entrant ratings``."""

import json
import shutil
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from entrant.arena.entries import Entry
from entrant.arena.games import REPLAY
from entrant.arena.league import League
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings
from entrant.arena.views.pages.page import require_page_path, save_page
from entrant.arena.views.pages.ratings_page import (
    game_pages,
    ratings_page,
    remove_other_pages,
    write_game_pages,
)
from entrant.arena.views.progress import open_display, open_screen
from entrant.arena.views.tables import split_tables, standings_table
from entrant.base.errors import printable
from entrant.base.limits import MAX_JOBS, MAX_MATCH_GAMES
from entrant.base.options import whole_number
from entrant.base.registry import GAMES
from entrant.cli.arguments import add_json, stop_cleanly_on_sigterm

POLL_SECONDS = 0.5

HELP = """\
examples:
  entrant ratings runs/test
      Print the results of the match that was played with --out runs/test.
  entrant ratings runs/test --html results.html
      Write them as a web page, with a replay of each game.

Print the results and Elo ratings of a match, even while it is being played.
The players of several matches are rated on one scale."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    add = parser.add_argument
    add(
        "folders",
        type=Path,
        nargs="+",
        metavar="DIR",
        help="the folder that a match wrote with --out; several are rated together",
    )
    add(
        "--by",
        metavar="KEY",
        help="print separate tables for each value of KEY, such as size, rule, variant or "
        "seats. KEY:N,N splits a number into ranges, as in size:40,56",
    )
    add("--watch", action="store_true", help="update the tables until the match has finished")
    add(
        "--html",
        type=Path,
        metavar="OUT",
        help="write the tables as a web page, with a replay of each game",
    )
    add(
        "--replays",
        type=whole_number(0),
        default=MAX_MATCH_GAMES,
        metavar="N",
        help="with --html: write at most N replays. Games with forfeits come first, then "
        "games with fallback moves, then the latest games",
    )
    add(
        "-j",
        "--jobs",
        type=whole_number(1, MAX_JOBS),
        default=1,
        metavar="N",
        help="with --html: how many replays to write at once (default 1)",
    )
    add_json(parser)
    args = parser.parse_intermixed_args(arguments)
    if args.html:
        if args.folders[1:] or args.by is not None or args.watch:
            parser.error("--html writes the page of one run, without --by or --watch")
        show(_write_pages(args, RunFolder(args.folders[0])).summary(), args.json)
    elif args.watch:
        _watch(args)
    else:
        league = League(args.folders, args.by)
        league.read()
        show(league.summary(), args.json)


def _watch(args: Namespace) -> None:
    """Show the tables whenever they change. JSON is printed once, at the end."""
    stop_cleanly_on_sigterm()
    for path in (RunFolder(folder).journal.path for folder in args.folders):
        if path.parent.is_file():  # which will never hold a run
            break
        if not path.exists():
            print(printable(f"waiting for {path}"), file=sys.stderr, flush=True)
        while not path.exists():
            time.sleep(POLL_SECONDS)
    league = League(args.folders, args.by)
    progress, shown = league.read(), None
    with open_screen() as draw:
        while not league.finished:
            if progress != shown and not args.json:
                width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
                draw(_text(league.summary(), width))
            try:
                time.sleep(POLL_SECONDS)
            except KeyboardInterrupt:
                break
            progress, shown = league.read(), progress
    show(league.summary(), args.json)
    if not league.finished:
        raise KeyboardInterrupt


def _write_pages(args: Namespace, folder: RunFolder) -> Standings:
    require_page_path(args.html, folder.journal.path)
    entries: list[Entry] = []
    standings = folder.read_standings(entries)
    game = next(iter(standings.terms.arguments or ()), None)
    unrecorded = game is not None and game in GAMES and not REPLAY.exists(game)
    pages, written = game_pages(folder, entries, args.html, 0 if unrecorded else args.replays), []
    with open_display(0, len(pages)) as display:
        for done, (page, fault) in enumerate(write_game_pages(pages, args.jobs), 1):
            warnings = [f"entrant: warning: no replay: {fault}"] if fault else []
            display.step(done, "replays", warnings, notable=bool(fault))
            written += [] if fault else [page]
    save_page(args.html, ratings_page(folder, standings, entries, written))
    remove_other_pages(args.html, written)
    count = f"{len(written)} replay{'s' * (len(written) != 1)}"
    print(printable(f"wrote {args.html}, with {count}"), file=sys.stderr)
    return standings


def show(results: dict[str, object], as_json: bool) -> None:
    print(json.dumps(results) if as_json else _text(results))


def _text(results: dict[str, object], width: int | None = None) -> str:
    return (split_tables if "splits" in results else standings_table)(results, width=width)

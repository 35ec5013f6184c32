"""``entrant resume``."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from entrant.arena.entries import Entry, Extension, MatchConfig
from entrant.arena.executors import open_pool
from entrant.arena.extending import plan_extension, unevenness
from entrant.arena.fingerprints import (
    REFEREE,
    changed_files,
    fingerprints,
    newer_files,
    other_files,
)
from entrant.arena.match import Run, admit_newcomers
from entrant.arena.match_spec import MatchSpec
from entrant.arena.planning import PLAYER_FLAGS, plan_run
from entrant.arena.referee import Outcome
from entrant.arena.run_folder import RunFolder
from entrant.arena.schedule import LADDER
from entrant.arena.standings import Standings
from entrant.arena.views.game_lines import describe_game
from entrant.arena.views.progress import Display
from entrant.base.errors import InputError, printable
from entrant.base.limits import MAX_MATCH_GAMES
from entrant.base.options import one_of, whole_number
from entrant.cli.arguments import Parser, add_json, stop_cleanly_on_sigterm
from entrant.cli.match import advise_on_cap, play
from entrant.cli.match.arguments import add_worker_arguments, parse_match_spec, warn
from entrant.cli.ratings import show

HELP = """\
examples:
  entrant resume runs/test
      Finish the match that was started with --out runs/test.
  entrant resume runs/test --games 400
      Extend it to 400 games in all.
  entrant resume runs/test --add new=mybot.py:MyBot
      Add a player to it.

Continue a match that was interrupted, or add games or players to one. Games
that are finished are not played again."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    given = _parse(parser, arguments)
    folder = RunFolder(given.path.absolute())
    folder.journal.header()  # before the lock, which would create a missing folder
    with folder.journal.locked():
        standings = folder.read_standings()
        grows = given.add or given.schedule or given.games not in (None, standings.terms.games)
        if not grows and (results := standings.summary())["finished"]:
            _warn_of_changes(standings.terms, folder)
            show(results, given.json)
            folder.save_results(results)
            advise_on_cap(standings, folder)
            return
        args, spec = _first_command(standings.terms, folder)
        args.json = given.json
        if given.jobs or given.cluster:
            args.jobs, args.cluster = given.jobs, given.cluster
        flags = {name: getattr(given, name) for name in PLAYER_FLAGS if getattr(given, name)}
        newcomers = {"players": given.add, **flags} if given.add else {}
        extension = plan_extension(standings, spec, given.games, newcomers, given.schedule)
        play(args, _prepare(args, spec, standings, extension, folder), standings, folder)


def _parse(parser: ArgumentParser, arguments: list[str]) -> Namespace:
    add, total = parser.add_argument, whole_number(1, MAX_MATCH_GAMES)
    add("path", type=Path, metavar="DIR", help="the folder that the match wrote with --out")
    add(
        "--games",
        type=total,
        metavar="N",
        help="raise the total number of games to N; for an SPRT, this is the most that it may play",
    )
    add(
        "--add",
        action="append",
        metavar="NAME=SPEC",
        help="add a player, given as in a match, and play its games; may be repeated",
    )
    for name, metavar in PLAYER_FLAGS.items():
        meaning = f"the --{name} of entrant match, for a player that --add brings"
        add(f"--{name}", action="append", metavar=metavar, help=meaning)
    add(
        "--schedule",
        type=one_of([LADDER]),
        metavar=LADDER,
        help="play the remaining games as a ladder, which picks the games that improve the "
        "ratings most",
    )
    add_worker_arguments(parser)
    add_json(parser)
    given = parser.parse_args(arguments)
    for name in PLAYER_FLAGS:
        if getattr(given, name) and not given.add:
            parser.error(f"--{name} is only for a player that --add brings")
    return given


def _first_command(terms: MatchConfig, folder: RunFolder) -> tuple[Namespace, MatchSpec]:
    if not terms.arguments:
        raise InputError(f"{folder.path}: its players were objects in a program that has ended")
    return parse_match_spec(Parser(prog="entrant match"), list(terms.arguments))


def _prepare(
    args: Namespace,
    spec: MatchSpec,
    standings: Standings,
    extension: Extension | None,
    folder: RunFolder,
) -> Run:
    """Plan the rest of the run, and write any extension once nothing can refuse it."""
    before = standings.terms
    if before.working_folder and os.path.isdir(before.working_folder):
        os.chdir(before.working_folder)  # the players' paths may be relative to it
    if extension:
        standings.extend(extension)
    match = plan_run(spec, warn, before.arguments, standings.terms)
    old, new = match.players[: len(before.names)], match.players[len(before.names) :]
    warnings = unevenness(match.terms, bool(extension))
    warnings += other_files(old, before.digests())
    if before.files is None:
        warnings += newer_files(old, folder.path, folder.journal.path.stat().st_mtime)
    if extension and new:
        extension.files.update(fingerprints(new, folder.path))
        _admit(args, match, standings, folder)
    elif extension:
        folder.save_extension(extension)
    _warn_of_changes(before, folder)
    for text in warnings:
        warn(printable(text))
    return match


def _admit(args: Namespace, match: Run, standings: Standings, folder: RunFolder) -> None:
    def report(entry: Entry, outcome: Outcome) -> None:
        Display().say("", describe_game(entry, outcome, match.terms))

    stop_cleanly_on_sigterm()
    with open_pool(args.jobs or 1, args.cluster, args.game) as pool:
        try:
            admit_newcomers(match, standings, pool, folder, report)
        except KeyboardInterrupt:
            if folder.read_standings().terms.games < match.terms.games:
                warn("no player was added, since their first games were not finished")
            raise


def _warn_of_changes(terms: MatchConfig, folder: RunFolder) -> None:
    referees = {REFEREE: (terms.files or {}).get(REFEREE, {})}
    for text in changed_files(referees | terms.digests(), folder.path):
        warn(printable(text))

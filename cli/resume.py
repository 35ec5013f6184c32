"""``entrant resume``."""

import os
from argparse import ArgumentParser
from pathlib import Path

from entrant.arena.run_folder import RunFolder
from entrant.base.errors import InputError
from entrant.cli.arguments import Parser, add_json
from entrant.cli.match import play
from entrant.cli.match.arguments import add_worker_arguments, parse_match
from entrant.cli.ratings import show


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the --out of a match")
    add_worker_arguments(parser)
    add_json(parser)
    given = parser.parse_args(arguments)
    folder = RunFolder(given.folder.absolute())
    folder.journal.header()  # before the lock, which would create a missing folder
    with folder.journal.locked():
        standings = folder.read_standings()
        terms = standings.terms
        if (results := standings.summary())["finished"]:
            show(results, given.json)
            folder.save_results(results)
            return
        if not terms.arguments:
            raise InputError(f"{folder.path}: its players were objects in a program that has ended")
        if terms.working_folder and os.path.isdir(terms.working_folder):
            os.chdir(terms.working_folder)  # the players' paths may be relative to it
        args, match = parse_match(Parser(prog="entrant match"), list(terms.arguments))
        if match.terms[:-2] != terms[:-2]:
            raise InputError(f"{folder.journal.path}: its arguments no longer give its terms")
        args.json = given.json
        if given.jobs or given.cluster:
            args.jobs, args.cluster = given.jobs, given.cluster
        play(args, match, standings, folder)

"""``entrant ratings``."""

import json
from argparse import ArgumentParser
from pathlib import Path

from entrant.arena.run_folder import RunFolder
from entrant.arena.views.tables import standings_table
from entrant.cli.arguments import add_json


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the --out of a match")
    add_json(parser)
    args = parser.parse_args(arguments)
    show(RunFolder(args.folder).read_standings().summary(), args.json)


def show(results: dict[str, object], as_json: bool) -> None:
    print(json.dumps(results) if as_json else standings_table(results))

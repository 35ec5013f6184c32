"""``entrant replay``."""

import json
import sys
from argparse import ArgumentParser

from entrant.arena.games import replay_file
from entrant.arena.views.tables import fact_list
from entrant.base.errors import CheckFailedError, printable
from entrant.cli.arguments import add_json


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--verify", action="store_true", help="exit 1 at the first difference")
    add_json(parser)
    args = parser.parse_args(arguments)
    replays = replay_file(args.file)
    if args.json:
        print(json.dumps({"games": [{**r.facts, "difference": r.difference} for r in replays]}))
    for replay in replays:
        if not args.json:
            print(fact_list(replay.facts), replay.picture, sep="\n\n", end="\n\n")
        if replay.difference and args.verify:
            raise CheckFailedError(f"{args.file}: {replay.difference}")
        if replay.difference:
            print(printable(f"entrant: warning: {args.file}: {replay.difference}"), file=sys.stderr)
    if args.verify and not args.json:
        print(f"verified: {len(replays)} of {len(replays)} games follow the rules")

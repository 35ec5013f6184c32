"""``entrant bench``."""

import json
from argparse import ArgumentParser

from entrant.arena.players import parse_spec
from entrant.arena.views.tables import fact_list
from entrant.cli.arguments import add_json
from entrant.cli.bench_arena import add_arena_arguments
from entrant.cli.bench_serve import add_serve_arguments
from entrant.cli.games import game_parsers


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    others = {"arena": add_arena_arguments, "serve": add_serve_arguments}
    for subparser, commands in game_parsers(parser, others):
        subparser.add_argument("--peer", metavar="COMMAND", help="measure this engine as well")
        add_json(subparser)
        commands.add_bench_arguments(subparser)
    args = parser.parse_args(arguments)
    if args.game in others:
        results = args.measure(args)
    else:
        results = args.commands.bench(args, parse_spec(args.game, args.peer) if args.peer else None)
    print(json.dumps(results) if args.json else fact_list(results))

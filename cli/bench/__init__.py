"""``entrant bench``."""

import json
from argparse import ArgumentParser

from entrant.arena.games import BENCH
from entrant.arena.players import parse_spec
from entrant.arena.views.tables import fact_list
from entrant.base.registry import GAMES
from entrant.cli.arguments import add_json, add_options, take_game
from entrant.cli.bench.arena import add_arena_arguments
from entrant.cli.bench.envs import add_envs_arguments
from entrant.cli.bench.ratings import add_ratings_arguments
from entrant.cli.bench.serve import add_serve_arguments
from entrant.cli.bench.ui import add_ui_arguments
from entrant.engines.core.cpu import chosen_kernels

_OTHERS = {
    "arena": add_arena_arguments,
    "envs": add_envs_arguments,
    "ratings": add_ratings_arguments,
    "serve": add_serve_arguments,
    "ui": add_ui_arguments,
}

HELP = """\
example:
  entrant bench {game}
      Measure the speed on this machine.

Measure speed on a fixed workload. The workloads of the built-in games also
print a signature, which changes only if the bot plays differently. Use an idle
machine."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    game, arguments = take_game(parser, arguments, BENCH, list(_OTHERS))
    if game in _OTHERS:
        _OTHERS[game](parser)
        args = parser.parse_args(arguments)
        results = args.measure(args)
    else:
        parser.add_argument(
            "--peer",
            metavar="COMMAND",
            help="also measure the engine that this command starts, on the same workload",
        )
        add_json(parser)
        add_options(parser, BENCH.of(game).options)
        args = parser.parse_args(arguments)
        kernels = chosen_kernels()
        results = BENCH.of(game).run(vars(args), parse_spec(game, args.peer) if args.peer else None)
        if game in GAMES.built_in:  # only the built-in games' engines use the kernels
            results = {**results, "kernels": kernels}
    print(json.dumps(results) if args.json else fact_list(results))

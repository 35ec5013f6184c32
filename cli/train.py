"""``entrant train``."""

import sys
from argparse import ArgumentParser
from importlib import import_module

from entrant.arena.match_spec import MATCH
from entrant.cli.arguments import stop_cleanly_on_sigterm, take_game


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    game, arguments = take_game(parser, arguments, MATCH)
    import_module(f"entrant.cli.train_{game}").add_train_arguments(parser)
    args = parser.parse_args(arguments)
    stop_cleanly_on_sigterm()
    print(args.train(args, lambda line: print(line, file=sys.stderr, flush=True)))

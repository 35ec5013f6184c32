"""``entrant train``."""

import sys
from argparse import ArgumentParser

from entrant.cli.games import game_parsers
from entrant.cli.tune import add_tune_arguments


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    for subparser, commands in game_parsers(parser):
        add_method = subparser.add_subparsers(dest="method", required=True).add_parser
        commands.add_train_methods(add_method)
        add_tune_arguments(add_method("tune", help="tune numbers by playing games"), commands)
    args = parser.parse_args(arguments)
    print(args.train(args, lambda line: print(line, file=sys.stderr, flush=True)))

"""``entrant train``."""

import sys
from argparse import ArgumentParser

from entrant.cli.games import game_parsers
from entrant.cli.playing import stop_cleanly_on_sigterm


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    for subparser, commands in game_parsers(parser):
        commands.add_train_arguments(subparser)
    args = parser.parse_args(arguments)
    stop_cleanly_on_sigterm()
    print(args.train(args, lambda line: print(line, file=sys.stderr, flush=True)))

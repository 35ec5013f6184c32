"""``entrant train``."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from typing import NamedTuple

from entrant.base.registry import Part
from entrant.cli.arguments import stop_cleanly_on_sigterm, take_game


class Training(NamedTuple):
    """Adds a game's training methods to ``entrant train GAME``.

    Each sets the default ``train``: a function from the arguments and a log to what is printed,
    which as a rule is the path of the model.
    """

    add_methods: Callable[[ArgumentParser], object]


TRAINING = Part("training", Training, "entrant.cli.train.{}", "training methods")


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    game, arguments = take_game(parser, arguments, TRAINING)
    TRAINING.of(game).add_methods(parser)
    args = parser.parse_args(arguments)
    stop_cleanly_on_sigterm()
    print(args.train(args, lambda line: print(line, file=sys.stderr, flush=True)))

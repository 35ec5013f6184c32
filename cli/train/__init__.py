"""``entrant train``."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from typing import NamedTuple

from entrant.base.registry import Part
from entrant.cli.arguments import stop_cleanly_on_sigterm, take_game

HELP = """\
example:
  entrant train {game} tune --iterations 500 --out runs/tune
      Tune the settings of the strongest built-in bot by self-play.

Train a model, or tune a bot's numbers. Each game has its own methods, which
entrant train GAME --help lists."""


class Training(NamedTuple):
    """Adds a game's training methods to ``entrant train GAME``.

    Each sets the default ``train``: a function from the arguments and a log to what is printed,
    which as a rule is the path of the model.
    """

    add_methods: Callable[[ArgumentParser], object]


TRAINING = Part("training", Training, "entrant.cli.train.{}", "training methods")


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    game, arguments = take_game(parser, arguments, TRAINING)
    parser.description = f"Train a model for {game}."  # a game's methods bring their own examples
    TRAINING.of(game).add_methods(parser)
    args = parser.parse_args(arguments)
    stop_cleanly_on_sigterm()
    print(args.train(args, lambda line: print(line, file=sys.stderr, flush=True)))

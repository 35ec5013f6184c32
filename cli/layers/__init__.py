"""``entrant layers``."""

from argparse import ArgumentParser

from entrant.cli.arguments import take_game
from entrant.cli.commands import LAYERS

HELP = """\
example:
  entrant layers {game} game.json
      Draw the layers of a position in a recorded game.

Draw how a bot values each cell of a position."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    game, arguments = take_game(parser, arguments, LAYERS)
    LAYERS.of(game).run(parser, arguments)

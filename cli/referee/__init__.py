"""``entrant referee``."""

from argparse import ArgumentParser

from entrant.cli.arguments import take_game
from entrant.cli.commands import REFEREE

HELP = """\
example:
  entrant referee {game} ./first-bot ./second-bot
      Play one game between two programs.

Play one game in place of a contest's official referee, with the same flags."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    game, arguments = take_game(parser, arguments, REFEREE)
    REFEREE.of(game).run(parser, arguments)

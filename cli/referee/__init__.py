"""``entrant referee``."""

from argparse import ArgumentParser

from entrant.cli.arguments import take_game
from entrant.cli.commands import REFEREE


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    game, arguments = take_game(parser, arguments, REFEREE)
    REFEREE.of(game).run(parser, arguments)

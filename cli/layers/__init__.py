"""``entrant layers``."""

from argparse import ArgumentParser

from entrant.cli.arguments import take_game
from entrant.cli.commands import LAYERS


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    game, arguments = take_game(parser, arguments, LAYERS)
    LAYERS.of(game).run(parser, arguments)

"""``entrant referee``."""

from argparse import ArgumentParser

from entrant.cli import referee_halite

GAMES = {"halite": referee_halite}


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    subparsers = parser.add_subparsers(dest="game", required=True)
    games = {game: subparsers.add_parser(game, description=parser.description) for game in GAMES}
    game = parser.parse_args(arguments[:1]).game
    GAMES[game].run(games[game], arguments[1:])

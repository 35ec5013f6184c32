"""``entrant games``."""

import json
from argparse import ArgumentParser
from typing import Any

from entrant.api import GameInfo, games
from entrant.api.listing import hosted_games
from entrant.base import registry
from entrant.base.errors import printable
from entrant.base.registry import Part, spelt
from entrant.cli.arguments import add_json
from entrant.cli.commands import LAYERS, REFEREE
from entrant.cli.train import TRAINING

_COMMANDS: dict[str, Part[Any]] = {"train": TRAINING, "referee": REFEREE, "layers": LAYERS}

HELP = """\
example:
  entrant games
      List every installed game.

List the games, each with its built-in bots and the commands and features that
it supports."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    parser.add_argument(
        "family",
        nargs="?",
        metavar="FAMILY",
        help="list the games of this family, such as the environments of one contest site; "
        "the usual list ends with the families",
    )
    add_json(parser)
    args = parser.parse_args(arguments)
    found = [game if game.error else _with_commands(game) for game in games(args.family).values()]
    families = [] if args.family else registry.GAMES.families()
    hosted = [] if args.family else [_with_commands(game) for game in hosted_games()]
    if args.json:
        names = [each.name for each in families]
        own, others = ([game._asdict() for game in each] for each in (found, hosted))
        print(json.dumps({"games": own, "hosted": others, "families": names}))
    else:
        print("\n".join(printable(line) for game in found + hosted for line in _lines(game)))
        for each in families:
            how = f"to list them, run: {parser.prog} {each.name}"
            print(printable(f"{spelt(each)}: a family of games; {how}"))


def _with_commands(game: GameInfo) -> GameInfo:
    more = [name for name, part in _COMMANDS.items() if part.exists(game.name)]
    return game._replace(supports=(*game.supports, *more))


def _lines(game: GameInfo) -> list[str]:
    if game.error:
        return [f"{game.name}: {game.error}"]
    kind = (
        ", turn-based"
        if game.turn_based
        else ", simultaneous" * (game.name not in registry.GAMES.hosted)
    )
    return [
        game.name if registry.GAMES[game.name].member else f"{game.name}: {game.title}{kind}",
        f"  bots:      {', '.join(game.bots) or 'none'}",
        f"  supports:  {', '.join(game.supports) or 'nothing'}",
    ]

"""``entrant games``."""

import json
from argparse import ArgumentParser
from typing import Any

from entrant.api import GameInfo, games
from entrant.base.errors import printable
from entrant.base.registry import Part
from entrant.cli.arguments import add_json
from entrant.cli.commands import LAYERS, REFEREE
from entrant.cli.train import TRAINING

_COMMANDS: dict[str, Part[Any]] = {"train": TRAINING, "referee": REFEREE, "layers": LAYERS}


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add_json(parser)
    args = parser.parse_args(arguments)
    found = [game if game.error else _with_commands(game) for game in games().values()]
    if args.json:
        print(json.dumps({"games": [game._asdict() for game in found]}))
    else:
        print("\n".join(printable(line) for game in found for line in _lines(game)))


def _with_commands(game: GameInfo) -> GameInfo:
    more = [name for name, part in _COMMANDS.items() if part.exists(game.name)]
    return game._replace(supports=(*game.supports, *more))


def _lines(game: GameInfo) -> list[str]:
    if game.error:
        return [f"{game.name}: {game.error}"]
    return [
        f"{game.name}: {game.title}, {'turn-based' if game.turn_based else 'simultaneous'}",
        f"  bots:      {', '.join(game.bots) or 'none'}",
        f"  supports:  {', '.join(game.supports) or 'nothing'}",
    ]

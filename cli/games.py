"""Each game's own flags for the subcommands, imported only when asked for."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, Protocol, cast

from entrant.arena.players import Player
from entrant.arena.referee import Clock, Referee

GAMES = {"hive": "entrant.cli.hive", "gomoku": "entrant.cli.gomoku"}


class GameCommands(Protocol):
    """What a module in ``GAMES`` provides."""

    DIALECTS: tuple[str, ...]

    def add_match_arguments(self, parser: ArgumentParser) -> None: ...

    def make_referee(self, args: Namespace, clock: Clock) -> Referee[Any]: ...

    def add_bench_arguments(self, parser: ArgumentParser) -> None: ...

    def bench(self, args: Namespace, peer: Player | None) -> dict[str, Any]: ...

    def add_train_arguments(self, parser: ArgumentParser) -> None: ...

    def train(self, args: Namespace, log: Callable[[str], None]) -> str:
        """Return the path of the model."""


def game_parsers(parser: ArgumentParser) -> Iterator[tuple[ArgumentParser, GameCommands]]:
    """A subparser per game. The parsed arguments hold ``game`` and its ``commands``."""
    subparsers = parser.add_subparsers(dest="game", required=True)
    for game, module in GAMES.items():
        commands = cast(GameCommands, import_module(module))
        subparser = subparsers.add_parser(game, description=parser.description)
        subparser.set_defaults(commands=commands)
        yield subparser, commands

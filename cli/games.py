"""Each game's own flags for the subcommands, imported only when asked for."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any, Protocol, cast

from entrant.arena.clock import Clock
from entrant.arena.players import Player
from entrant.arena.referee import Referee

GAMES = {game: f"entrant.cli.{game}" for game in ("hive", "gomoku", "halite", "kore", "nero")}


class GameCommands(Protocol):
    """What a module in ``GAMES`` provides."""

    DIALECTS: tuple[str, ...]
    SEATS: tuple[int, ...]  # the first is the default
    MOVE_SECONDS: float  # the default

    def add_match_arguments(self, parser: ArgumentParser) -> None: ...

    def make_referee(self, args: Namespace, clock: Clock) -> Referee[Any]: ...

    def make_setups(self, args: Namespace) -> Callable[[], Iterator[str]]:
        """Endless openings or map seeds, the same at each call; none repeats until all are used."""

    def check_setup(self, args: Namespace, setup: str) -> str:
        """A user's own setup in proper form, or InputError."""

    def add_bench_arguments(self, parser: ArgumentParser) -> None: ...

    def bench(self, args: Namespace, peer: Player | None) -> dict[str, Any]: ...

    def add_train_arguments(self, parser: ArgumentParser) -> None:
        """They set ``train``: from the arguments and a log to the path of the model."""


def game_parsers(
    parser: ArgumentParser, others: Mapping[str, Callable[[ArgumentParser], None]] | None = None
) -> Iterator[tuple[ArgumentParser, GameCommands]]:
    """A subparser per game. The parsed arguments hold ``game`` and its ``commands``.

    ``others`` fill in subparsers for words that may stand in place of a game.
    """
    subparsers = parser.add_subparsers(dest="game", required=True)
    for game, module in GAMES.items():
        commands = cast(GameCommands, import_module(module))
        subparser = subparsers.add_parser(game, description=parser.description)
        subparser.set_defaults(commands=commands)
        yield subparser, commands
    for word, fill_in in (others or {}).items():
        fill_in(subparsers.add_parser(word, description=parser.description))

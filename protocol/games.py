"""Each game's protocol handler, imported only when asked for."""

from importlib import import_module
from typing import cast

from entrant.bots.interface import BotConfig
from entrant.protocol.host.handler import Handler, Warn

GAMES = {
    "hive": "entrant.protocol.hive.server",
    "gomoku": "entrant.protocol.gomoku.server",
    "halite": "entrant.protocol.halite.server",
    "kore": "entrant.protocol.kore.server",
}
# Each game as a table of the msgpack-RPC server; ``TableKind`` says what a module provides.
TABLES = {
    game: f"entrant.protocol.{game}.table" for game in ("hive", "gomoku", "halite", "kore", "nero")
}
# Games whose players exchange bytes, not lines: the flags that make our engine such a player.
BINARY = {"nero": ["--stdio"]}
# Each of these modules runs as a program, given a contest's submission, and plays for it.
HOSTS = {"kore": "entrant.protocol.kore.host"}


def make_handler(game: str, config: BotConfig, warn: Warn) -> Handler:
    return cast(Handler, import_module(GAMES[game]).make_handler(config, warn))

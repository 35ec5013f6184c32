"""The first release's tables of games, for ``base/old_names.py``. Nothing else imports this."""

from collections.abc import Mapping
from typing import Any, Protocol

from entrant.base import registry
from entrant.bots.interface import BotConfig
from entrant.protocol.games import SERVER
from entrant.protocol.rpc.table import Table

_ENDS = {game: SERVER.of(game) for game in registry.GAMES.built_in}
GAMES = {game: f"entrant.protocol.{game}.server" for game, end in _ENDS.items() if end.make_handler}
TABLES = {game: f"entrant.protocol.{game}.table" for game in _ENDS}
BINARY = {game: list(end.pipe_flags) for game, end in _ENDS.items() if end.pipe_flags}
HOSTS = {game: end.host for game, end in _ENDS.items() if end.host}


class TableKind(Protocol):
    def open_table(self, options: Mapping[str, Any], config: BotConfig) -> Table: ...

    def position_of(self, state: Any) -> tuple[Any, int]: ...

"""The first release's tables of games, for ``base/old_names.py``. Nothing else imports this."""

from typing import Protocol

from entrant.arena.games import Replay, record_suffixes
from entrant.base import registry

GAMES = {game: f"entrant.arena.{game}.replay" for game in reversed(list(registry.GAMES.built_in))}
CHECKS = {game: f"entrant.arena.{game}.checks" for game in registry.GAMES.built_in}
RECORD_SUFFIXES = record_suffixes()


class Replayer(Protocol):
    def replay_file(self, path: str) -> list[Replay]: ...

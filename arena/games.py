"""Each game's replay check and conformance checks, imported only when asked for."""

from importlib import import_module
from typing import NamedTuple, Protocol, cast

from entrant.base.errors import first_accepted

# Hive comes last, as its GameStrings have no header to be known by.
GAMES = {"gomoku": "entrant.arena.gomoku.replay", "hive": "entrant.arena.hive.replay"}
# Each of these modules has CHECKS, a dict from a name to an ``entrant.arena.checks.Check``.
CHECKS = {"hive": "entrant.arena.hive.checks", "gomoku": "entrant.arena.gomoku.checks"}


class Replay(NamedTuple):
    """One recorded game, played again under our rules."""

    facts: dict[str, object]
    picture: str  # the last position that the rules allow
    difference: str | None  # the first place where the record and the rules part


class Replayer(Protocol):
    """What a module in ``GAMES`` provides."""

    def replay_file(self, path: str) -> list[Replay]:
        """Raises WrongGameError if the file is not this game's."""


def replay_file(path: str) -> list[Replay]:
    """Replay the file as the first game that can read it."""
    replayers = (cast(Replayer, import_module(module)) for module in GAMES.values())
    return first_accepted(lambda replayer: replayer.replay_file(path), replayers)

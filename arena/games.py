"""Each game's replay check and conformance checks, imported only when asked for."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from entrant.arena.players import Player
from entrant.arena.views.pages.replay_data import ReplayData
from entrant.base.errors import first_accepted

# Hive comes last, as its GameStrings have no header to be known by.
GAMES = {
    game: f"entrant.arena.{game}.replay" for game in ("nero", "halite", "kore", "gomoku", "hive")
}
RECORD_SUFFIXES = (".pgn", ".sgf", ".psq", ".hlt", ".json")  # of referees' files, the fullest first
# Each of these modules has CHECKS, a dict from a name to an ``entrant.arena.checks.Check``.
CHECKS = {
    game: f"entrant.arena.{game}.checks" for game in ("hive", "gomoku", "halite", "kore", "nero")
}


class Mismatch(NamedTuple):
    """A turn on which a bot does not answer as the record does."""

    turn: int
    recorded: str  # the orders that only the record has
    answered: str  # and those that only the bot gave


class Replay(NamedTuple):
    """One recorded game, played again under our rules."""

    facts: dict[str, object]
    picture: str  # the last position that the rules allow
    difference: str | None  # the first place where the record and the rules part
    film: Callable[[], ReplayData]  # for its page
    # Shows a bot what one seat saw, allowing it so many seconds a turn. Not every game has it.
    feed: Callable[[Player, int, float], Iterator[Mismatch]] | None = None


class Replayer(Protocol):
    """What a module in ``GAMES`` provides."""

    def replay_file(self, path: str) -> list[Replay]:
        """Raises WrongGameError if the file is not this game's."""


def replay_file(path: str) -> list[Replay]:
    """Replay the file as the first game that can read it."""
    replayers = (cast(Replayer, import_module(module)) for module in GAMES.values())
    return first_accepted(lambda replayer: replayer.replay_file(path), replayers)

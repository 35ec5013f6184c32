"""Lists the games, and what each can do."""

from typing import Any, NamedTuple

from entrant.arena.checks import CHECKS
from entrant.arena.console import CONSOLE
from entrant.arena.games import BENCH, REPLAY
from entrant.arena.match_spec import MATCH
from entrant.arena.review import REVIEW
from entrant.base.errors import InputError
from entrant.base.registry import GAMES, Part
from entrant.bots.games import CATALOGUE
from entrant.build.games import BUNDLE
from entrant.protocol.games import DRIVER, SERVER
from entrant.protocol.rpc.table import TABLE

_FEATURES: dict[str, Part[Any]] = {
    "engine": SERVER,
    "match": MATCH,
    "check": CHECKS,
    "replay": REPLAY,
    "analyse": REVIEW,
    "serve": TABLE,
    "play": CONSOLE,
    "bench": BENCH,
    "bundle": BUNDLE,
    "open_engine": DRIVER,
}


class GameInfo(NamedTuple):
    """Describes an installed game.

    ``bots`` are its built-in bots, and ``supports`` the commands and functions that take it. If it
    comes from a plug-in that does not load, ``error`` says why and both are empty.
    """

    name: str
    title: str
    turn_based: bool
    bots: tuple[str, ...]
    supports: tuple[str, ...]
    error: str | None = None


def games() -> dict[str, GameInfo]:
    """Return every installed game by its name, the built-in ones first.

    >>> games()["hive"].bots
    ('default', 'tables', 'original', 'extended', 'random')
    """
    return {name: _describe(name) for name in GAMES}


def _describe(name: str) -> GameInfo:
    try:
        game = GAMES[name]
        bots = CATALOGUE.of(name).bots if CATALOGUE.exists(name) else ()
        supports = tuple(feature for feature, part in _FEATURES.items() if part.exists(name))
    except InputError as error:
        return GameInfo(name, name, False, (), (), str(error))
    return GameInfo(name, game.title, game.turn_based, bots, supports)

"""Lists the games, and what each can do."""

from typing import Any, NamedTuple

from entrant.arena.checks import CHECKS
from entrant.arena.console import CONSOLE
from entrant.arena.games import BENCH, FAMILY, REPLAY
from entrant.arena.match_spec import MATCH
from entrant.arena.players import built_in_players
from entrant.arena.review import REVIEW
from entrant.base.errors import InputError
from entrant.base.registry import GAMES, Part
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


def games(family: str | None = None) -> dict[str, GameInfo]:
    """Return every installed game by its name, the built-in ones first.

    The members of a family, such as ``"kaggle"``, are listed only when it is named.

    >>> games()["hive"].bots
    ('default', 'tables', 'original', 'extended', 'random')
    """
    if family is None:
        families = {each.name for each in GAMES.families()}
        return {name: _describe(name) for name in GAMES if name not in families}
    names = (f"{family}:{member}" for member in FAMILY.of_family(family).members())
    return {name: _describe(name) for name in names}


def hosted_games() -> list[GameInfo]:
    """Describe the games whose rules are a program of the user's."""
    return [_describe(name) for name, game in GAMES.hosted.items() if not game.family]


def _describe(name: str) -> GameInfo:
    try:
        game = GAMES[name]
        bots = tuple(built_in_players(name))
        supports = tuple(feature for feature, part in _FEATURES.items() if part.exists(name))
    except InputError as error:
        return GameInfo(name, name, False, (), (), str(error))
    return GameInfo(name, game.title, game.turn_based, bots, supports)

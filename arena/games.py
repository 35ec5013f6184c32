"""What this layer needs of each game to replay its records and to measure it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from entrant.arena.match_spec import MatchSpec
from entrant.arena.players import Player
from entrant.arena.views.pages.replay_data import ReplayData
from entrant.base import registry
from entrant.base.errors import InputError, WrongGameError, first_accepted, quote
from entrant.base.options import Option
from entrant.base.registry import Part
from entrant.protocol.plain.record import read_record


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
    state: Any = None  # the position in ``picture``

    def __eq__(self, other: object) -> bool:
        """Leave out the state, which equals only itself."""
        return isinstance(other, tuple) and self[:5] == other[:5]

    def __ne__(self, other: object) -> bool:
        return not self == other


class RecordReader(NamedTuple):
    """A game's part in ``entrant replay``."""

    replay_file: Callable[[str], list[Replay]]  # raises WrongGameError for another game's file
    suffixes: tuple[str, ...]  # of its referee's files, the fullest first


class Bench(NamedTuple):
    """A game's part in ``entrant bench``."""

    run: Callable[[Mapping[str, Any], Player | None], dict[str, Any]]  # from options and a peer
    options: tuple[Option[Any], ...] = ()
    # For measuring the arena itself: a match of instant moves, and one with some thought.
    arena_matches: Sequence[MatchSpec] = ()


REPLAY = Part("replay", RecordReader, "entrant.arena.{}.replay", "records")
BENCH = Part("bench", Bench, "entrant.arena.{}.bench", "benchmark")


def replay_file(path: str) -> list[Replay]:
    """Replay the file as the game that it names, or else as the first game that can read it."""
    with suppress(WrongGameError):
        game = read_record(path).game
        if game not in registry.GAMES:
            raise InputError(f"{path}: a record of {quote(game)}, a game that is not installed")
        if not registry.GAMES[game].rules:
            raise InputError(f"{path}: {game} has no records in this format")
        return REPLAY.of(game).replay_file(path)
    built_in = registry.GAMES.built_in
    try:  # the first built-in games have the loosest formats
        return first_accepted(lambda g: REPLAY.of(g).replay_file(path), reversed(list(built_in)))
    except InputError:
        for game in (game for game in REPLAY.games() if game not in built_in):
            with suppress(WrongGameError):
                return REPLAY.of(game).replay_file(path)
        raise


@cache
def record_suffixes() -> tuple[str, ...]:
    return tuple(dict.fromkeys(s for game in REPLAY.games() for s in REPLAY.of(game).suffixes))

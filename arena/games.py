"""What this layer needs of each game to replay its records and to measure it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from traceback import clear_frames
from typing import Any, NamedTuple

from entrant.arena.match_spec import MatchSpec
from entrant.arena.playback import Mismatch as Mismatch
from entrant.arena.playback import Playback
from entrant.arena.players import Player
from entrant.arena.views.pages.replay_data import ReplayData
from entrant.base import registry
from entrant.base.errors import InputError, WrongGameError, naming, quote
from entrant.base.files import Room, make_folder, read_unpacked_start, rereadable, write_atomically
from entrant.base.options import Option
from entrant.base.registry import Part
from entrant.protocol.plain.record import Record, read_record


class Replay(NamedTuple):
    """One recorded game, played again under our rules."""

    facts: dict[str, object]
    picture: str  # the last position that the rules allow
    difference: str | None  # the first place where the record and the rules part
    film: Callable[[], ReplayData]  # for its page
    # For a game with no ``playback``: shows a bot what one seat saw, allowing it so many seconds.
    feed: Callable[[Player, int, float], Iterator[Mismatch]] | None = None
    state: Any = None  # the position in ``picture``
    record: Any = None  # the game as its file tells it, for the game's writers
    playback: Playback[Any] | None = None  # for --feed and ``api.rerun``
    page: Callable[[], str] | None = None  # its whole page, from a game that has no ``film``
    unverified: str | None = None  # why it could not be held against the rules, if so

    def __eq__(self, other: object) -> bool:
        """Leave out the state, which equals only itself."""
        return isinstance(other, tuple) and self[:5] == other[:5]

    def __ne__(self, other: object) -> bool:
        return not self == other


class RecordReader(NamedTuple):
    """A game's part in ``entrant replay``."""

    # Raises WrongGameError unless the file is in one of its formats, and then that format's fault.
    replay_file: Callable[[str], Sequence[Replay]]
    suffixes: tuple[str, ...]  # of its referee's files, the fullest first
    formats: tuple[str, ...] = ()  # all that it reads, each as a suffix or in a few words
    # By suffix. Each makes the content for a path, and warns of what its format cannot hold.
    writers: Mapping[str, Callable[[Sequence[Replay], str], str | bytes]] = {}
    room: Room | None = None  # if its longest games pass the usual limit on a file's size


class Bench(NamedTuple):
    """A game's part in ``entrant bench``."""

    run: Callable[[Mapping[str, Any], Player | None], dict[str, Any]]  # from options and a peer
    options: tuple[Option[Any], ...] = ()
    # For measuring the arena itself: a match of instant moves, and one with some thought.
    arena_matches: Sequence[MatchSpec] = ()


class Family(NamedTuple):
    """A family's part in ``entrant games``."""

    members: Callable[[], Sequence[str]]  # their names, without the family's


FAMILY = Part("family", Family, "entrant.arena.{}.family", "list of members")
REPLAY = Part("replay", RecordReader, "entrant.arena.{}.replay", "records")
BENCH = Part("bench", Bench, "entrant.arena.{}.bench", "benchmark")


def replay_file(path: str) -> Sequence[Replay]:
    """Replay the file as the game whose format it is in. Its suffix only says whom to ask first."""
    try:
        with rereadable(path):
            return _replay_by_format(path)
    except MemoryError:
        raise InputError(f"{path}: too large for the memory that is free") from None


def _replay_by_format(path: str) -> Sequence[Replay]:
    readers = [REPLAY.of(game) for game in registry.GAMES.built_in]
    suffix, start = Path(path).suffix.lower(), b""
    with suppress(InputError):  # a binary record may only seem packed, so its reader decides
        start = read_unpacked_start(path)
    roomy = [*(reader for _, reader in REPLAY.of_families(plug_ins=False)), *readers]
    order = [each.replay_file for each in roomy if each.room and each.room(start)]
    order += [each.replay_file for each in readers if suffix in each.formats]
    order += [_replay_named_game]
    order += [each.replay_file for each in sorted(readers, key=lambda r: suffix not in r.suffixes)]
    fault = None
    try:
        for replay in dict.fromkeys(order):
            with suppress(WrongGameError):
                return replay(path)
    except InputError as error:
        fault = error  # a plug-in's game may share a format, such as SGF
        clear_frames(error.__traceback__)  # which hold the whole file
    for game, reader in _readers().items():
        if game not in registry.GAMES.built_in and reader.replay_file not in order:
            with suppress(WrongGameError):
                return reader.replay_file(path)
    raise fault or InputError(f"{path}: not a record in a known format; they are {_formats()}")


def _replay_named_game(path: str) -> Sequence[Replay]:
    return REPLAY.of(plain_record(path).game).replay_file(path)


def plain_record(path: str) -> Record:
    """Read the record of an installed game that gives only its rules."""
    record = read_record(path)
    if record.game not in registry.GAMES:
        raise InputError(f"{path}: a record of {quote(record.game)}, a game that is not installed")
    if not registry.GAMES[record.game].rules:
        raise InputError(f"{path}: {record.game} has no records in this format")
    return record


def _readers() -> dict[str, RecordReader]:
    return {game: REPLAY.of(game) for game in REPLAY.games()} | dict(REPLAY.of_families())


def _formats() -> str:
    return "; ".join(
        f"for {game} {', '.join(reader.formats or reader.suffixes)}"
        for game, reader in _readers().items()
    )


def write_games(path: Path, replays: Sequence[Replay]) -> None:
    """Write the games in the format that the path's suffix names."""
    game = str(replays[0].facts["game"])
    writers = REPLAY.of(game).writers
    with naming(str(path)):
        if not writers:
            raise InputError(f"{game} records cannot be written in another format")
        if path.suffix.lower() not in writers:
            raise InputError(f"the name of a {game} record ends in one of {', '.join(writers)}")
        content = writers[path.suffix.lower()](replays, str(path))
    make_folder(path.parent)
    write_atomically(path, content)


@cache
def record_suffixes() -> tuple[str, ...]:
    return tuple(dict.fromkeys(s for reader in _readers().values() for s in reader.suffixes))

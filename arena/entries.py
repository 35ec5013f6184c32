"""What a run's journal holds: its terms, and an entry for each finished game."""

import json
import re
from collections.abc import Callable, Sequence
from functools import reduce
from hashlib import blake2b
from types import UnionType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from entrant.arena.fallbacks import moves_in
from entrant.arena.referee import Outcome
from entrant.arena.schedule import Fixture, Stage
from entrant.base.errors import InputError, quote
from entrant.base.unread import hint

LATE_SECONDS = 0.010  # a move this far over its time counts as late
_HUGE = 1e300  # below it, a run's sums stay finite
_SCORES_IN_ENDING = re.compile(r": [a-z]+ (-?[0-9]{1,18}(?:, -?[0-9]{1,18})*)$")


class Extension(NamedTuple):
    """More games for a run, and perhaps more players. It is a line of the journal."""

    first: int  # the number of the first game that it adds
    games: int  # the new total
    schedule: str  # of the games that it adds
    names: list[str]  # of the newcomers
    arguments: dict[str, list[str]]  # the texts of their "players", and of their flags by name
    working_folder: str  # where those were given
    files: dict[str, dict[str, str]]  # as in MatchConfig

    def words(self) -> list[str]:
        """Write the newcomers as ``entrant match`` would take them."""
        texts = [(name, text) for name, texts in self.arguments.items() for text in texts]
        return [text if name == "players" else f"--{name}={text}" for name, text in texts]


class MatchConfig(NamedTuple):
    names: list[str]
    seats: int
    games: int  # the most, in all
    schedule: str
    move_seconds: float | None = None
    sprt: dict[str, float | str] | None = None  # the fields of an Sprt
    # How to start the run again: the words after ``entrant match``, and where they were given.
    arguments: list[str] | None = None
    working_folder: str | None = None
    balanced: bool = False  # line-ups take every order; in the first release they only rotated
    fewer_seats: Sequence[int] = ()  # in those games of a ladder that do not have ``seats``
    files: dict[str, dict[str, str]] | None = None  # digests, by player's name and then by path
    # What the run was before each extension, and the extensions. The header has neither.
    earlier: tuple[Stage, ...] = ()
    extensions: tuple[Extension, ...] = ()

    def header(self) -> dict[str, object]:
        return {k: v for k, v in self._asdict().items() if k not in ("earlier", "extensions")}

    def seat_counts(self) -> list[int]:
        return [self.seats, *self.fewer_seats]

    def stages(self) -> tuple[Stage, ...]:
        return *self.earlier, Stage(len(self.names), self.games, self.schedule)

    def digests(self) -> dict[str, dict[str, str]]:
        """Give each player's ``files``, but for one that entered a run of the first release."""
        files = dict(self.files or {})
        for extension in self.extensions:
            files |= extension.files
        first = self.stages()[0].players if self.files is None else 0
        return {name: files.get(name, {}) for name in self.names[first:]}

    def extended(self, extension: Extension) -> "MatchConfig":
        if not self.games + 1 == extension.first <= extension.games:
            raise ValueError("it does not follow on from the run's last game")
        return self._replace(
            names=[*self.names, *extension.names],
            games=extension.games,
            schedule=extension.schedule,
            earlier=self.stages(),
            extensions=(*self.extensions, extension),
        )


class Entry(NamedTuple):
    """One finished game, as the journal stores it. Each list has an item per seat."""

    game: int
    group: int
    setup: str
    players: list[int]
    points: list[float]
    ending: str
    digest: str  # equal for the same moves by the same players
    forfeited: list[bool]
    warned: list[bool]
    moves: list[int]
    late_moves: list[int]
    seconds: list[float]
    max_seconds: list[float]
    fallbacks: list[int] | None = None  # moves that the engine made for the bot; None if unknown
    scores: list[float] | None = None  # the game's own, where it keeps one
    traits: dict[str, str] | None = None  # what tables can be split by, such as the board's size
    moves_digest: str | None = None  # equal for the same moves, whoever made them
    figures: dict[str, list[float | None]] | None = None  # the referee's own, about each seat
    void: bool = False  # the referee failed, so the game counts for nobody

    def line(self) -> dict[str, Any]:
        """Give the journal's line, which has the rarer keys only where they say something."""
        return {k: v for k, v in self._asdict().items() if v or k not in ("figures", "void")}

    def game_scores(self) -> list[float] | None:
        """Return each seat's own score in the game, if that is known.

        Journals of the first release have the scores only in the ending, as ``cause: unit 5, 3``.
        """
        if self.scores is None and (found := _SCORES_IN_ENDING.search(str(self.ending))):
            scores = list(map(float, found[1].split(", ")))
            return scores if len(scores) == len(self.players) and not any(self.forfeited) else None
        return self.scores

    def fallback_moves(self, seat: int) -> int:
        return self.fallbacks[seat] if self.fallbacks else 0


Parsed = TypeVar("Parsed", Entry, Extension, MatchConfig)


class MisfitError(InputError):
    """Says what is wrong with a line of a journal, whose place only its reader knows."""


def from_line(kind: type[Parsed], fields: dict[str, Any]) -> Parsed:
    """Make what a line of a journal holds, or name the key that prevents it."""
    try:
        parsed = kind(**fields)
    except TypeError:
        for key in fields:
            if key not in kind._fields:
                raise MisfitError(f"{quote(key)} is unknown{hint(key, kind._fields)}") from None
        missing = (key for key in kind._fields if key not in fields)
        raise MisfitError(f"'{next(missing, '')}' is missing") from None
    for key, value in fields.items():
        if not _CHECKS[kind][key](value):
            raise MisfitError(f"'{key}' cannot be {quote(json.dumps(value))}")
    return parsed


def _check_for(kind: Any) -> Callable[[Any], bool]:
    """Return a test of whether a JSON value is of this type."""
    origin, inner = get_origin(kind), [_check_for(each) for each in get_args(kind) if each != ...]
    if origin is UnionType:
        return reduce(lambda one, other: lambda value: one(value) or other(value), inner)
    if origin is dict:
        return lambda value: isinstance(value, dict) and all(map(inner[1], value.values()))
    if origin:
        return lambda value: isinstance(value, list) and all(map(inner[0], value))
    if kind in (int, float):
        return lambda value: isinstance(value, (int, kind)) and abs(value) < _HUGE
    return lambda value: isinstance(value, kind)


_CHECKS = {
    kind: {key: _check_for(each) for key, each in get_type_hints(kind).items()}
    for kind in (Entry, Extension, MatchConfig)
}


def entry_for(fixture: Fixture, outcome: Outcome, terms: MatchConfig) -> Entry:
    seats, times = range(len(fixture.players)), outcome.move_seconds
    late_after = float("inf") if terms.move_seconds is None else terms.move_seconds + LATE_SECONDS
    played = f"{fixture.setup} {outcome.transcript} {outcome.points}"
    return Entry(
        game=fixture.number,
        group=fixture.group,
        setup=fixture.setup,
        players=list(fixture.players),
        points=outcome.points,
        ending=outcome.reason,
        digest=_digest(f"{fixture.players} {played}"),
        forfeited=[seat in outcome.forfeits for seat in seats],
        warned=[outcome.warned(seat) for seat in seats],
        moves=[len(each) for each in times],
        late_moves=[sum(seconds > late_after for seconds in each) for each in times],
        seconds=[round(sum(each), 5) for each in times],
        max_seconds=[round(max(each, default=0.0), 5) for each in times],
        fallbacks=[moves_in(outcome.fallbacks.get(seat, ())) for seat in seats],
        scores=outcome.scores,
        traits={key: str(value) for key, value in outcome.traits.items()} or None,
        moves_digest=_digest(played),
        figures=outcome.figures or None,
        void=outcome.void,
    )


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()

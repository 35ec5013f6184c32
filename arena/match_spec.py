"""The typed description of a match, which the command line and the Python API both make."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.players import Player, PlayerSpec, split_name
from entrant.arena.referee import Referee
from entrant.arena.schedule import SCHEDULES
from entrant.arena.schedule import Setups as Setups
from entrant.arena.sprt import MODELS
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_MATCH_GAMES
from entrant.base.options import (
    BadValueError,
    Option,
    integer,
    key_value,
    one_of,
    seconds,
    switch,
    whole_number,
)
from entrant.base.registry import Part
from entrant.protocol.limits import Limits

DEFAULT_GAMES = 10
MAX_SPRT_ELO = 200
TAIL_LOGS, FULL_LOGS = "tail", "full"


@dataclass(frozen=True)
class MatchSpec:
    """Describes a match. Each field is the flag of ``entrant match`` that has its name.

    Times are in seconds. None leaves a value to the game or the schedule, and a ``depth``,
    ``nodes`` or ``memory`` of 0 is no limit. ``game_options`` has the game's own flags.
    """

    game: str
    players: Sequence[PlayerSpec] = ()
    games: int | None = None
    schedule: str | None = None
    sprt: tuple[float, float] | None = None
    sprt_model: str = MODELS[0]
    alpha: float = 0.05
    beta: float = 0.05
    option: Sequence[tuple[str, str]] = ()
    dialect: Sequence[tuple[str, str]] = ()
    setup: str | None = None
    lineup: tuple[int, ...] | None = None  # players by seat, counted from 1
    time: float | None = None
    clock: tuple[float, float] | None = None  # for a game, and the increment
    depth: int = 0
    nodes: int = 0
    margin: float = 1.0
    start_time: float = 30.0
    memory: int = 0  # in MB
    seats: int = 2
    seed: int = 0
    game_options: Mapping[str, Any] = field(default_factory=dict)
    fewer_seats: tuple[int, ...] = ()  # the rest of a list given to --seats, after its largest
    folder: Sequence[tuple[str, str]] = ()
    env: Sequence[tuple[str, str]] = ()
    sandbox: bool = False
    strict: bool = False
    logs: str = TAIL_LOGS

    @classmethod
    def of(cls, game: str, players: Sequence[PlayerSpec], values: Mapping[str, Any]) -> "MatchSpec":
        """Gather the checked values of the game's options. Any other keys are passed over."""
        rules = MATCH.of(game)
        shared = {option.name: option.of(values) for option in rules.shared_options()}
        own = {option.name: option.of(values) for option in rules.options}
        if isinstance(shared["seats"], tuple):
            shared |= {"seats": shared["seats"][0], "fewer_seats": shared["seats"][1:]}
        return replace(cls(game, players, game_options=own), **shared)

    @classmethod
    def checked(
        cls, game: str, players: Sequence[PlayerSpec], values: Mapping[str, object]
    ) -> "MatchSpec":
        """Check values from Python as their flags would be checked, and gather them."""
        rules = MATCH.of(game)
        known = {option.name: option for option in (*rules.shared_options(), *rules.options)}
        for name in sorted(values.keys() - known.keys()):
            raise InputError(f"{game} has no option {quote(name)}; they are {', '.join(known)}")
        changed = {name: value for name, value in values.items() if value != known[name].default}
        return cls.of(game, players, {n: known[n].checked(value) for n, value in changed.items()})

    def arguments(self) -> list[str] | None:
        """Write the words after ``entrant match``. None if a player is an object."""
        words, rules = [self.game], MATCH.of(self.game)
        for name, spec in map(split_name, self.players):
            if not isinstance(spec, str):
                return None
            words.append(f"{name}={spec}" if name else spec)
        values = {**vars(self), **self.game_options}
        if self.fewer_seats:
            values["seats"] = (self.seats, *self.fewer_seats)
        for option in *rules.shared_options(), *rules.options:
            if (value := option.of(values)) != option.default:
                given = [f"{option.flag}={text}" for text in option.texts(value)]
                words += [option.flag] if option.default is False else given
        return words

    def time_control(self) -> Clock:
        """Work out the limits on each move, which are the game's usual time unless stated."""
        limited = self.depth or self.nodes or self.clock
        unstated = math.inf if limited else MATCH.of(self.game).move_seconds
        left, increment = self.clock or (math.inf, 0.0)
        per_move = unstated if self.time is None else self.time
        limits = Limits(per_move, self.depth, self.nodes, left=left, increment=increment)
        return Clock(limits, self.margin, self.start_time)

    def require_plain_clock(self) -> None:
        """Refuse what a protocol with only a time for each turn cannot say."""
        for flag in ("depth", "nodes", "clock"):
            if getattr(self, flag):
                raise InputError(f"--{flag} has no meaning in {self.game}")
        if self.time == 0:
            raise InputError(f"--time must be above 0 in {self.game}")


class MatchRules(ABC):
    """A game's part in matches: its own options, its referee and where its games start."""

    seats: tuple[int, ...] = (2,)  # the first is the default
    move_seconds = 0.1  # the default
    dialects: tuple[str, ...] = ()  # the ways in which its engines may take a clock
    options: tuple[Option[Any], ...] = ()

    @abstractmethod
    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> Referee[Any]:
        """Make the referee. It may tell our own engines among ``players`` about the rules."""

    @abstractmethod
    def setups(self, spec: MatchSpec) -> Setups:
        """Deal openings or map seeds, of which none repeats until all are used."""

    @abstractmethod
    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        """Return a user's own setup in proper form, or raise InputError."""

    def traits(self, spec: MatchSpec, setup: str) -> dict[str, str]:
        """Work out the ``traits`` of a game's outcome, for a journal that does not hold them."""
        return {}

    def fitted(self, spec: MatchSpec, players: Sequence[Player]) -> MatchSpec:
        """Settle the options that were left open and that the players' models decide."""
        return spec

    def doubt(self, player: Player) -> str | None:
        """Say why a player's model may be read wrongly, if there is a sign of that."""
        return None

    def shared_options(self) -> list[Option[Any]]:
        """List the options that every game has, each of which is a field of MatchSpec."""
        dialect = f"how the player NAME takes its clock: {', '.join(self.dialects)}"
        option = Option[Any]("dialect", key_value, [], dialect, "NAME=DIALECT")
        playing = [self._mixed(o) if o.name == "seats" else o for o in self.playing_options()]
        return [*_SCHEDULE_OPTIONS, *[option] * bool(self.dialects), *playing]

    def _mixed(self, seats: Option[Any]) -> Option[Any]:
        """Let a match's --seats take a list, where the game has several numbers of rivals."""

        def parse(text: str) -> int | tuple[int, ...]:
            counts: list[int] = sorted({seats.parse(word) for word in text.split(",")})
            return counts[0] if len(counts) == 1 else tuple(reversed(counts))

        if len(set(self.seats) - {1}) < 2:
            return seats
        return Option("seats", parse, seats.default, f"{seats.summary}; a ladder mixes N,N", "N")

    def playing_options(self) -> list[Option[Any]]:
        """List those of the shared options that any command which plays games takes."""
        usual, count = MatchSpec(""), whole_number(1)
        seats = f"in a game: {' or '.join(map(str, self.seats))} (default {self.seats[0]})"
        per_game = "per game, with an increment per move"
        return [
            Option("time", seconds, None, f"per move (default {self.move_seconds:g})", "SECONDS"),
            Option("clock", _game_clock, None, per_game, "S[+S]", separator="+"),
            Option("depth", count, usual.depth, "per move", "N"),
            Option("nodes", count, usual.nodes, "per move", "N"),
            Option("margin", seconds, usual.margin, "a move this late forfeits (default 1 s)"),
            Option("start_time", seconds, usual.start_time, "to start up (default 30 s)"),
            Option("memory", count, usual.memory, "for each player", "MB"),
            Option("seats", one_of(self.seats), self.seats[0], seats, "N"),
            Option("seed", integer, usual.seed, "default 0", "N"),
        ]


MATCH: Part[MatchRules] = Part("match", MatchRules, "entrant.arena.{}.match", "matches")


def _game_clock(text: str) -> tuple[float, float]:
    whole, _, increment = text.partition("+")
    if not seconds(whole):
        raise BadValueError(f"{quote(text)} leaves no time for the first move")
    return seconds(whole), seconds(increment or "0")


def _hypotheses(text: str) -> tuple[float, float]:
    try:
        elo0, elo1 = map(float, text.split(","))
        if -MAX_SPRT_ELO <= elo0 < elo1 <= MAX_SPRT_ELO:
            return elo0, elo1
    except ValueError:
        pass
    raise BadValueError(f"{quote(text)} is not two rising numbers within {MAX_SPRT_ELO} of 0")


def _error_rate(text: str) -> float:
    try:
        if 0 < float(text) < 0.5:
            return float(text)
    except ValueError:
        pass
    raise BadValueError(f"{quote(text)} is not a chance between 0 and 0.5")


def _lineup(text: str) -> tuple[int, ...]:
    return tuple(whole_number(1)(word) for word in text.split(","))


_GAMES = (
    f"in all, or in each tie of a knockout (default: {DEFAULT_GAMES}, rounded up until all play "
    "alike; --sprt has no limit)"
)
_SCHEDULE = f"{', '.join(SCHEDULES)} (default: a round robin, or for --sprt a gauntlet)"
_LOGS = "what --out keeps of each seat's stderr: tail (the last 4 KB) or full (up to 16 MB)"
_SCHEDULE_OPTIONS: list[Option[Any]] = [
    Option("games", whole_number(1, MAX_MATCH_GAMES), None, _GAMES, "N"),
    Option("schedule", one_of(SCHEDULES), None, _SCHEDULE),
    Option("sprt", _hypotheses, None, "stop when the first player's Elo is told", "ELO0,ELO1"),
    Option("sprt_model", one_of(MODELS), MODELS[0], f"the Elo in --sprt: {' or '.join(MODELS)}"),
    Option("alpha", _error_rate, MatchSpec.alpha, "the chance of a false H1 (default 0.05)"),
    Option("beta", _error_rate, MatchSpec.beta, "the chance of a false H0 (default 0.05)"),
    Option("option", key_value, [], "a setting of the player NAME", "NAME:KEY=VALUE"),
    Option("folder", key_value, [], "where the player NAME runs", "NAME=DIR"),
    Option("env", key_value, [], "an environment variable of the player NAME", "NAME:KEY=VALUE"),
    Option("sandbox", switch, False, "run the players under bubblewrap, away from your files"),
    Option("strict", switch, False, "a bot's first fallback forfeits the game"),
    Option("logs", one_of((TAIL_LOGS, FULL_LOGS)), TAIL_LOGS, _LOGS),
    Option("setup", str, None, "start every game from this opening", "TEXT"),
    Option("lineup", _lineup, None, "play one game, with these players by seat, from 1", "N,N"),
]

"""The typed description of a match, which the command line and the Python API both make."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.match_values import (
    parse_error_rate,
    parse_game_clock,
    parse_hypotheses,
    parse_lineup,
)
from entrant.arena.players import Player, PlayerSpec, split_name
from entrant.arena.referee import Referee
from entrant.arena.schedule import SCHEDULES
from entrant.arena.schedule import Setups as Setups
from entrant.arena.sprt import MODELS
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_MATCH_GAMES
from entrant.base.options import (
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
    example_players = "default random"  # for the examples in --help
    example_flags = ""  # any flags that those examples cannot do without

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
        dialect = f"how time limits are written for the player NAME: {', '.join(self.dialects)}"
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
        return Option(
            "seats",
            parse,
            seats.default,
            f"{seats.summary}; a ladder can mix several, as in 2,4",
            "N",
        )

    def playing_options(self) -> list[Option[Any]]:
        """List those of the shared options that any command which plays games takes."""
        usual, count = MatchSpec(""), whole_number(1)
        seats = " or ".join(map(str, self.seats))
        seats = f"{seats} (default {self.seats[0]})" if self.seats[1:] else f"always {seats}"
        return [
            Option(
                "time",
                seconds,
                None,
                f"the time for each move (default {self.move_seconds:g}, without other limits)",
                "SECONDS",
            ),
            Option(
                "clock",
                parse_game_clock,
                None,
                "in a turn-based game, the seconds for a whole game, plus those added after "
                "each move, as in 60+0.5",
                "S[+S]",
                separator="+",
            ),
            Option(
                "depth",
                count,
                usual.depth,
                "in a turn-based game, search each move N plies deep",
                "N",
            ),
            Option(
                "nodes",
                count,
                usual.nodes,
                "in a turn-based game, search each move for N nodes",
                "N",
            ),
            Option(
                "margin",
                seconds,
                usual.margin,
                "a player forfeits if its move is this many seconds late (default 1)",
            ),
            Option(
                "start_time",
                seconds,
                usual.start_time,
                "the seconds that a player may take to start (default 30)",
            ),
            Option(
                "memory",
                count,
                usual.memory,
                "a player forfeits if it uses more memory than this (default: no limit)",
                "MB",
            ),
            Option(
                "seats",
                one_of(self.seats),
                self.seats[0],
                f"the players in each game: {seats}",
                "N",
            ),
            Option(
                "seed",
                integer,
                usual.seed,
                "the seed of the openings or maps, and of the bots' random choices (default 0)",
                "N",
            ),
        ]


MATCH: Part[MatchRules] = Part("match", MatchRules, "entrant.arena.{}.match", "matches")

_GAMES = (
    "how many games to play in all, or in each tie of a knockout (default: "
    f"{DEFAULT_GAMES}, rounded up so that all players get the same seats; no limit "
    "with --sprt)"
)
_SCHEDULE = (
    f"who plays whom: {', '.join(SCHEDULES)} (default: round-robin, or gauntlet with "
    "--sprt). In a gauntlet the first player meets each of the others. A ladder "
    "picks the games that improve the ratings most"
)
_LOGS = (
    "how much of each player's stderr --out keeps for each game: tail (the last 4 "
    "KB, the default) or full (up to 16 MB)"
)
_SCHEDULE_OPTIONS: list[Option[Any]] = [
    Option("games", whole_number(1, MAX_MATCH_GAMES), None, _GAMES, "N"),
    Option("schedule", one_of(SCHEDULES), None, _SCHEDULE),
    Option(
        "sprt",
        parse_hypotheses,
        None,
        "run a sequential probability ratio test: play until it is clear whether the "
        "first player's lead is nearer to ELO0 (the verdict H0) or to ELO1 (H1)",
        "ELO0,ELO1",
    ),
    Option(
        "sprt_model",
        one_of(MODELS),
        MODELS[0],
        f"the kind of Elo that --sprt is given in: {' or '.join(MODELS)} (default "
        f"{MODELS[0]}). Logistic Elo is the ordinary kind; normalized Elo does not "
        "depend on how common draws are",
    ),
    Option(
        "alpha",
        parse_error_rate,
        MatchSpec.alpha,
        "the chance that --sprt says H1 when H0 is true (default 0.05)",
    ),
    Option(
        "beta",
        parse_error_rate,
        MatchSpec.beta,
        "the chance that --sprt says H0 when H1 is true (default 0.05)",
    ),
    Option(
        "option",
        key_value,
        [],
        "give the player NAME a setting, as in mine:threads=2; may be repeated",
        "NAME:KEY=VALUE",
    ),
    Option(
        "folder", key_value, [], "run the player NAME in this folder; may be repeated", "NAME=DIR"
    ),
    Option(
        "env",
        key_value,
        [],
        "give the player NAME an environment variable; may be repeated",
        "NAME:KEY=VALUE",
    ),
    Option(
        "sandbox",
        switch,
        False,
        "run the players under bubblewrap, without access to the network or your files",
    ),
    Option(
        "strict",
        switch,
        False,
        "if a bot raises an error, is late or moves illegally, it forfeits the game; "
        "without this flag, its engine plays a fallback move for it",
    ),
    Option("logs", one_of((TAIL_LOGS, FULL_LOGS)), TAIL_LOGS, _LOGS),
    Option("setup", str, None, "start every game from this opening or map seed", "TEXT"),
    Option(
        "lineup",
        parse_lineup,
        None,
        "play a single game, with these players in seat order; 2,1 puts the second "
        "player of the command line in the first seat",
        "N,N",
    ),
]

"""What this layer needs of each game's own protocol: its serving end and its driving end."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, cast

from entrant.base.errors import InputError
from entrant.base.registry import Part
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.protocol.channel import Channel
from entrant.protocol.host.handler import Handler, Warn
from entrant.protocol.host.streams import Log, Stdio
from entrant.protocol.limits import Limits


class ServingEnd(NamedTuple):
    """How our engine speaks a game's protocol."""

    make_handler: Callable[[BotConfig, Warn], Handler] | None  # None if it speaks no lines
    pipe_flags: tuple[str, ...] = ()  # if it exchanges bytes, the flags that make it a player
    host: str | None = None  # a module that runs as a program, and plays a contest's submission
    # The options that any bot takes through the protocol, in lower case, and what checks a value.
    options: Mapping[str, Callable[[str], object]] = {}
    open_ended: bool = False  # any other option may be sent too, and does no harm
    # Called before an engine's bot is loaded, if some of the game's GUIs cannot bear stderr.
    guard_printing: Callable[[Stdio, Log, BotConfig], None] | None = None


class Thought(NamedTuple):
    """A line that anyone's engine reports as it searches. Its moves are not yet checked."""

    line: list[str]
    depth: int = 0
    score: str | None = None  # for the side to move, in the engine's own units
    win_rate: float | None = None


class Driver(ABC):
    """Asks anyone's engine of a turn-based game about any position. Faults raise PeerError."""

    name: str  # as the engine gives it

    @abstractmethod
    def configure(self, options: Mapping[str, str]) -> None: ...

    @abstractmethod
    def best_move(self, board: Any, limits: Limits, allowance: float) -> tuple[str, float]:
        """Return the engine's move, and the seconds that it took, at most ``allowance``.

        A position that does not follow from the last one begins a new game.
        """

    @abstractmethod
    def last_score(self) -> str | None:
        """Return the score that the engine gave with that move, for the side that moved."""

    def analyse(
        self, board: Any, limits: Limits, allowance: float, report: Callable[[Thought], None]
    ) -> Thought:
        """Search as ``best_move`` does, and report any lines that the engine gives meanwhile."""
        move, _ = self.best_move(board, limits, allowance)
        return Thought([move], score=self.last_score())


class DrivingEnd(NamedTuple):
    """How to drive a game's engines."""

    board: type[Any]  # of the positions that a driver takes
    connect: Callable[[Channel, float], Driver]  # given the seconds to wait for all but searches


SERVER = Part("server", ServingEnd, "entrant.protocol.{}.server", "engine")
DRIVER = Part("driver", DrivingEnd, "entrant.protocol.{}.driver", "driver for other engines")


def make_handler(game: str, config: BotConfig, warn: Warn) -> Handler:
    if (make := SERVER.of(game).make_handler) is None:
        raise InputError(f"{game} has no line protocol")
    handler = make(config, warn)
    if is_class_spec(config.bot) and hasattr(handler, "game_result"):
        from entrant.protocol.results import Host, ResultHandler

        return ResultHandler(game, cast(Host, handler))
    return handler

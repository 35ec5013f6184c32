"""What a match needs from a game's referee, for any number of seats."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.base.errors import InputError
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.host.streams import WARNING_PREFIX
from entrant.protocol.limits import Limits

Client = TypeVar("Client")

UNTIMED_MOVE_SECONDS = 3600.0  # even a search by depth or nodes must end


@dataclass(frozen=True)
class Clock:
    limits: Limits
    margin_seconds: float  # how late a move may be before it forfeits
    start_seconds: float  # for starting up, and for each command that is not a search

    @property
    def allowance(self) -> float:
        timed = self.limits.seconds != float("inf")
        return self.limits.seconds + self.margin_seconds if timed else UNTIMED_MOVE_SECONDS


@dataclass
class Outcome:
    """One finished game. Each list has an entry per seat."""

    points: list[float]  # 1 for a win, 0.5 for a draw, 0 for a loss
    reason: str
    records: dict[str, str]  # in the game's own file formats, by suffix
    move_seconds: list[list[float]]
    forfeits: set[int] = field(default_factory=set)  # seats
    stderr: dict[int, str] = field(default_factory=dict)  # by seat: the end of any that it wrote

    def warned(self, seat: int) -> bool:
        """Whether our engine had to move for this seat's bot, which failed or overran."""
        return WARNING_PREFIX in self.stderr.get(seat, "")


class Referee(Protocol[Client]):
    seats: int

    def setups(self, count: int, seed: int) -> list[str]:
        """Openings or map seeds, repeating none until all are used."""

    def connect(self, channel: Channel, player: Player) -> Client:
        """Greet and configure a player that has just started."""

    def play(self, number: int, setup: str, seats: "Sequence[Seat[Client]]") -> Outcome: ...


class Seat(Generic[Client]):
    """A player's process: started when first needed, kept between games, replaced after a fault."""

    def __init__(self, player: Player, referee: Referee[Client]) -> None:
        self.player = player
        self._referee = referee
        self._process: PlayerProcess | None = None
        self._client: Client | None = None
        self._killed = False
        self._last_words = ""

    def client(self) -> Client:
        if self._client is None:
            process = self._process = PlayerProcess(self.player.command)
            if self._killed:
                process.kill()
            try:
                self._client = self._referee.connect(process, self.player)
            except InputError as error:
                raise InputError(f"{self.player.name} {error}") from None
            except PeerError:
                if self.player.ours and process.exit_status == InputError.status:
                    self.close()
                    cause = self.take_stderr().rpartition("\n")[2]
                    raise InputError(cause.removeprefix("entrant: ")) from None
                raise
        return self._client

    def close(self) -> None:
        process, self._process, self._client = self._process, None, None
        if process:
            process.close()
            self._last_words = process.take_stderr()

    def take_stderr(self) -> str:
        text, self._last_words = self._last_words, ""
        return (text + (self._process.take_stderr() if self._process else "")).strip()

    def kill(self) -> None:
        """End the seat for good, from any thread."""
        self._killed = True
        if process := self._process:
            process.kill()

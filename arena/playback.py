"""Shows a player what one seat of a recorded game saw, while the game goes on as recorded."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar, cast

from entrant.arena.match_spec import MATCH
from entrant.arena.players import Player
from entrant.arena.referee import Referee, Seat
from entrant.base.errors import CheckFailedError, IllegalMoveError, InputError
from entrant.bots.games import make_bot
from entrant.bots.interface import Bot, BotConfig
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.games import DRIVER, Driver
from entrant.protocol.host.fallbacks import Fallback
from entrant.protocol.limits import Limits
from entrant.protocol.moves import TurnBoard, checked_move
from entrant.protocol.notes import parse_note

Client = TypeVar("Client")
Reply = TypeVar("Reply")

START_SECONDS = 30.0
MARGIN_SECONDS = 1.0  # for an engine that searches for all the time that it is told


class Mismatch(NamedTuple):
    """A turn on which a bot does not answer as the record does."""

    turn: int
    recorded: str  # the orders that only the record has
    answered: str  # and those that only the bot gave


class Shown(NamedTuple):
    """One position in which a seat was to act."""

    number: int  # as a report of a fallback counts it
    state: Any  # as a user's class gets it
    recorded: Any  # None if the record has no answer, as at a forfeit
    asked: bool = True  # false inside an opening that was set for the players
    frame: str = ""  # as the protocol sends it, if ``state`` does not tell


class Playback(ABC, Generic[Client]):
    """A game's part in ``replay --feed`` and ``api.rerun``, for one record."""

    game: str
    seats: int
    unit: str  # what the game calls one decision

    @abstractmethod
    def positions(self, seat: int) -> Iterator[Shown]: ...

    @abstractmethod
    def check(self, shown: Shown, answer: Any) -> Any:
        """Return a class's answer in proper form, or raise IllegalMoveError."""

    @abstractmethod
    def connect(self, channel: Channel, player: Player) -> Client:
        """Greet a player that has just started."""

    @abstractmethod
    def contrast(
        self, client: Client, shown: Shown, limits: Limits, allowance: float
    ) -> tuple[str, str]:
        """Ask a player. Return what only the record has, and what only the player gave."""

    def prepared(self, player: Player, limits: Limits) -> Player:
        """Add the flags that our own engine needs for this record."""
        return player

    def begin(self, engine: Seat[Client], seat: int, limits: Limits, allowance: float) -> None:
        """Send what comes before the first position."""

    def make_bot(self, config: BotConfig) -> Bot[Any, Any]:
        return make_bot(self.game, config)

    def usual_limits(self) -> Limits:
        """Return the limits of a match that sets none."""
        return Limits(MATCH.of(self.game).move_seconds)

    def departures(
        self,
        player: Player,
        seat: int,
        allowance: float,
        limits: Limits | None = None,
        on_fallback: Callable[[Fallback], None] = lambda failure: None,
    ) -> Iterator[Mismatch]:
        """Yield each turn on which the player differs. Raises CheckFailedError if it forfeits."""
        limits = limits or Limits(min(self.usual_limits().seconds, allowance))
        replies = self.replies(self.contrast, player, seat, allowance, limits, on_fallback)
        return (Mismatch(shown.number, *both) for shown, both in replies if both[0] != both[1])

    def replies(
        self,
        ask: Callable[[Client, Shown, Limits, float], Reply],
        player: Player,
        seat: int,
        allowance: float,
        limits: Limits,
        on_fallback: Callable[[Fallback], None],
    ) -> Iterator[tuple[Shown, Reply]]:
        """Start the player, and yield what ``ask`` gets from it wherever the seat chose."""
        if not 0 <= seat < self.seats:
            raise InputError(f"the game's seats are 0 to {self.seats - 1}")
        engine, number = Seat(self.prepared(player, limits), cast(Referee[Client], self)), None
        replied = False
        try:
            for shown in self.positions(seat):
                if shown.recorded is None or not shown.asked:
                    continue
                first, number = number is None, shown.number
                if first:
                    self.begin(engine, seat, limits, max(allowance, START_SECONDS))
                waited = max(allowance, START_SECONDS * first)
                reply = ask(engine.client(), shown, limits, waited)
                replied = True
                for failure in engine.take_fallbacks():
                    on_fallback(failure)
                yield shown, reply
            if number is None:
                raise InputError(f"the record has no {self.unit} that seat {seat} chose")
            engine.close()
        except PeerError as error:
            if player.ours and not replied:
                engine.raise_refusal()
            engine.close(at_once=True)
            words = engine.take_stderr().rpartition("\n")[2]
            ending = f"; stderr ends: {words[:200]}" if words else ""
            raise CheckFailedError(f"{self.unit} {number}: {player.name} {error}{ending}") from None
        finally:
            engine.close(at_once=True)


def only_in_each(recorded: set[str], given: set[str]) -> tuple[str, str]:
    """Spell the orders that only the record has, and those that only the bot gave."""
    return " ".join(sorted(recorded - given)), " ".join(sorted(given - recorded))


def opening_length(comments: Mapping[int, str]) -> int:
    """Count the moves before the first that a referee timed. ``comments`` are by move, from 1."""
    timed = (at for at, comment in comments.items() if parse_note(comment).seconds is not None)
    return min(timed, default=1) - 1


class TurnPlayback(Playback[Driver]):
    """Plays back any turn-based game that has a driver."""

    seats, unit = 2, "move"

    def __init__(
        self, game: str, start: Callable[[], TurnBoard], moves: list[str], opening: int = 0
    ) -> None:
        """Take a game's moves, of which the first ``opening`` were set by the referee."""
        self.game, self._start, self._moves, self._opening = game, start, moves, opening

    def course(self) -> tuple[TurnBoard, list[str], int]:
        """Return the start, the recorded moves, and how many of those the opening set."""
        return self._start(), self._moves, self._opening

    def positions(self, seat: int) -> Iterator[Shown]:
        board = self._start()
        for at, move in enumerate([*self._moves, None]):
            if board.over:  # though some records play on
                return
            if board.to_move == seat:
                yield Shown(board.ply + 1, board.copy(), move, at >= self._opening)
            if move is not None:
                board.play(move)

    def check(self, shown: Shown, answer: Any) -> str:
        return checked_move(shown.state, answer)

    def connect(self, channel: Channel, player: Player) -> Driver:
        driver = DRIVER.of(self.game).connect(channel, START_SECONDS)
        driver.configure(player.options)
        return driver

    def begin(self, engine: Seat[Driver], seat: int, limits: Limits, allowance: float) -> None:
        engine.client()
        engine.promise_result()  # and none is told, since the bot is not playing this game

    def contrast(
        self, client: Driver, shown: Shown, limits: Limits, allowance: float
    ) -> tuple[str, str]:
        named, _ = client.best_move(shown.state, limits, allowance + MARGIN_SECONDS)
        try:
            return self.check(shown, shown.recorded), self.check(shown, named)
        except IllegalMoveError as error:
            raise PeerError(f"moved illegally: {error}") from None

"""What a match needs from a game's referee, for any number of seats."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from entrant.arena.fallbacks import warns_of_fallback, within_caps
from entrant.arena.in_process import InProcessEngine
from entrant.arena.launch import start_process
from entrant.arena.players import Player, in_terms_of_options
from entrant.arena.process import PlayerProcess
from entrant.base.errors import InputError
from entrant.bots.interface import GameResult
from entrant.bots.user import is_class_spec
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.host.fallbacks import GAME_OVER, Fallback
from entrant.protocol.results import PROMISE, Fields, result_fields, send_result

Client = TypeVar("Client")

_LINES_SHOWN, _CHARS_SHOWN = 5, 300
_TRACEBACK = "Traceback (most recent call last):"


@dataclass
class Outcome:
    """One finished game. Each list has an entry per seat."""

    points: list[float]  # the share of the other seats that it beat, with a tie as a half
    reason: str
    records: Mapping[str, str | bytes]  # in the game's own file formats, by suffix
    move_seconds: list[list[float]]
    transcript: str  # the moves, by which a duplicate game is known
    forfeits: set[int] = field(default_factory=set)  # seats
    stderr: dict[int, str] = field(default_factory=dict)  # by seat: the end of any that it wrote
    fallbacks: dict[int, list[Fallback]] = field(default_factory=dict)  # by seat, if it had any
    reporting: set[int] = field(default_factory=set)  # seats whose engines report their fallbacks
    scores: list[float] | None = None  # the game's own, where it keeps one
    traits: dict[str, str] = field(default_factory=dict)  # by which tables can be split
    figures: dict[str, list[float | None]] = field(default_factory=dict)  # averaged by player
    void: bool = False  # the referee failed, as ``reason`` says, and the game counts for nobody
    referee_said: Sequence[str] = ()  # the last lines of a referee that is a program

    @classmethod
    def voided(cls, seats: int, reason: str, said: Sequence[str] = ()) -> "Outcome":
        """Describe a game that its referee failed to judge."""
        times: list[list[float]] = [[] for _ in range(seats)]
        return cls([0.0] * seats, reason, {}, times, "", void=True, referee_said=said)

    def stderr_tail(self, seat: int) -> list[str]:
        lines = self.stderr.get(seat, "").splitlines()[-_LINES_SHOWN:]
        return [line[-_CHARS_SHOWN:] for line in lines]

    def warned(self, seat: int) -> bool:
        """Tell whether this seat's bot failed or overran, so that its engine played a fallback.

        An engine that sends no reports, such as one of an earlier release, is judged by its stderr.
        """
        if seat in self.reporting or seat in self.fallbacks:
            return bool(self.fallbacks.get(seat))
        return warns_of_fallback(self.stderr.get(seat, ""))


def require_room(opening_moves: int, max_moves: int, *, over: bool = False) -> None:
    if over:
        raise InputError("the game is already over in that opening")
    if opening_moves >= max_moves:
        raise InputError(f"an opening has {opening_moves} moves, so --max-moves must be more")


class Referee(Protocol[Client]):
    """Plays and judges games of one kind. It must be picklable, to reach the workers."""

    seats: int

    def connect(self, channel: Channel, player: Player) -> Client:
        """Greet and configure a player that has just started."""

    def play(self, number: int, setup: str, seats: "Sequence[Seat[Client]]") -> Outcome: ...


class Seat(Generic[Client]):
    """A player's engine: started when first needed, kept between games, replaced after a fault."""

    def __init__(self, player: Player, referee: Referee[Client]) -> None:
        self.player = player
        self._referee = referee
        self._process: PlayerProcess | InProcessEngine | None = None
        self._client: Client | None = None
        self._starts = 0
        self._last_words = ""
        self._has_worked = False
        self._failures: list[Fallback] = []  # not yet taken
        self._mates: list[Seat[Client]] = []
        self.reports = bool(player.in_process)  # whether it is known to report its fallbacks

    def team(self, size: int) -> "list[Seat[Client]]":
        """Give an engine for each member of a team that this player fields alone."""
        while 1 < size > len(self._mates):
            self._mates.append(Seat(self.player, self._referee))
        return self._mates[:size] if size > 1 else [self]

    def client(self) -> Client:
        """Return the connection to the player, which is started if necessary.

        If it has never started, a failure is the user's mistake (InputError). Later it is the
        player's own fault (PeerError).
        """
        if self._client is None:
            try:
                self._client = self._connect()
            except InputError as error:
                if self._has_worked:
                    raise PeerError(f"failed to restart: {error}") from None
                raise
            self._has_worked = True
        return self._client

    def _connect(self) -> Client:
        self._starts += 1
        process = self._process = self._start()
        if isinstance(process, PlayerProcess):
            process.ours = self.player.ours
        try:
            return self._referee.connect(process, self.player)
        except InputError as error:
            raise InputError(f"{self.player.name} {error}") from None
        except PeerError:
            self.raise_refusal(greeting=True)
            raise

    def raise_refusal(self, *, greeting: bool = False) -> None:
        """Raise the user's mistake, if that is why a player has given no first reply.

        So it is when our own engine refuses to start, and when any player ends at its very first
        start with the status of bad usage, or with a complaint. Where a ``greeting`` was due, and
        not a move, a complaint counts even with status 0.
        """
        player, process = self.player, self._process
        if not isinstance(process, PlayerProcess) or not (death := process.own_death):
            return
        self.close()  # which reads all that it wrote
        misused = process.exit_status == InputError.status
        refused = player.ours and misused
        complained = process.has_written and (greeting or process.exit_status)
        has_started = self._starts > 1 or player.proven or process.fallbacks.greeted
        if not refused and (has_started or not (misused or complained)):
            return
        lines = self.take_stderr().splitlines()
        if refused and lines:
            cause = lines.pop().removeprefix("entrant: ")
            error = InputError(in_terms_of_options(cause, player))
            if _TRACEBACK in lines:  # of the user's own code
                error.add_note("\n".join(lines[lines.index(_TRACEBACK) :]))
        else:
            error = InputError(f"{player.name} cannot start: it {death} before its first reply")
            error.add_note("\n".join(f"{player.name}: {line}" for line in lines))
        raise error from None

    def _start(self) -> PlayerProcess | InProcessEngine:
        if self.player.in_process:
            return InProcessEngine(self.player.in_process)
        return start_process(self.player)

    def close(self, *, at_once: bool = False) -> None:
        for mate in self._mates:
            mate.close(at_once=at_once)
        process, self._process, self._client = self._process, None, None
        if process:
            process.close(at_once=at_once)
            self._last_words = self._stderr_of(process)
            self._gather(process)

    def take_stderr(self) -> str:
        text, self._last_words = self._last_words, ""
        text += self._stderr_of(self._process) if self._process else ""
        # Those that have failed come last, where a report looks.
        mates = sorted(self._mates, key=lambda mate: mate._process is None)
        return "\n".join(filter(None, [text, *map(Seat.take_stderr, mates)])).strip()

    def _stderr_of(self, process: PlayerProcess | InProcessEngine) -> str:
        if self.player.full_log and isinstance(process, PlayerProcess):
            return process.take_log()
        return process.take_stderr()

    def forbid_fallback(self) -> None:
        """Raise PeerError if the match is strict and the bot has failed. Call it after a reply."""
        if self.player.strict:
            self._gather(self._process)
            for failure in self._failures:
                if failure.cause != GAME_OVER:  # which is of a game that has been decided
                    raise PeerError(f"{failure.summary()} (--strict allows no fallback)")

    @property
    def _hosts_class(self) -> bool:
        return self.player.bot is not None and is_class_spec(self.player.bot.bot)

    def promise_result(self) -> None:
        """Tell an engine that the referee will send the result, so it need not derive one."""
        if self._hosts_class and self._process:
            self._process.send(PROMISE)

    def tell_result(
        self,
        game: str,
        result: GameResult[Any],
        send: Callable[[Client, Fields], None] | None = None,
    ) -> None:
        """Send the result to a user's class that is still playing.

        The game is decided, so a fault is only reported, and the next game gets a new engine.
        """
        if not (self._hosts_class and self._process and self._client):
            return
        fields = result_fields(game, result)
        try:
            if send:
                send(self._client, fields)
            else:
                send_result(self._process, fields)
        except PeerError as error:
            self._fail_game_over(error)

    def await_game_over(self, ask: Callable[[Client], object]) -> None:
        """Let a command that runs our engine report on a ``game_over`` that it called itself.

        ``ask`` is any question of the protocol, since the engine answers in order.
        """
        self._gather(self._process)
        player = self.player
        bots = (word.removeprefix("--bot=") for word in player.command)
        may_host = not player.bot and (player.submission or any(map(is_class_spec, bots)))
        if self._client and self.reports and may_host:
            try:
                ask(self._client)
            except PeerError as error:
                self._fail_game_over(error)

    def _fail_game_over(self, error: PeerError) -> None:
        self.close(at_once=True)
        self._failures.append(Fallback(GAME_OVER, 0, f"its engine {error}").capped())

    def take_fallbacks(self) -> list[Fallback]:
        """Return the bot's failures since the last call. Call it between games."""
        if isinstance(self._process, PlayerProcess):
            self._process.fallbacks.empty()
        self._gather(self._process)
        failures, self._failures = self._failures, []
        return within_caps([*failures, *(f for mate in self._mates for f in mate.take_fallbacks())])

    def _gather(self, process: PlayerProcess | InProcessEngine | None) -> None:
        self._failures += process.take_fallbacks() if process else []
        self.reports |= isinstance(process, PlayerProcess) and process.fallbacks.greeted

"""One game between processes, for ``entrant match`` and ``entrant referee`` alike."""

from collections.abc import Callable, Sequence

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.referee import Seat
from entrant.bots.interface import result_for
from entrant.engines.core.clock import now
from entrant.protocol.channel import PeerError
from entrant.protocol.halite.client import HaliteClient
from entrant.protocol.halite.endings import ending_of, points_of
from entrant.protocol.halite.frames import opening_text, turn_text
from entrant.protocol.halite.hlt import FAILED_NAME
from entrant.protocol.halite.recorder import Json, Recorder
from entrant.protocol.notes import NOTES_KEY, GameNotes

_MAX_LOG_LINES = 10_000
_SHOWN_CHARS = 2000


class Game:
    """Plays one game between processes.

    The protocol has no second game, so every player is ended afterwards, as in the contest.
    """

    def __init__(
        self, recorder: Recorder, seats: Sequence[Seat[HaliteClient]], clock: Clock
    ) -> None:
        self.recorder = recorder
        self.names = [FAILED_NAME] * len(seats)
        self.ejections: dict[int, tuple[int, str]] = {}  # the turn, with 0 for the start, and why
        self.logs: list[list[str]] = [[] for _ in seats]
        self.seconds: list[list[float]] = [[] for _ in seats]
        self.milliseconds = 0
        self._seats = seats
        self._clock = clock
        self._state = recorder.state

    def play(self, on_turn: Callable[[int], None] = lambda turn: None) -> None:
        start = now()
        try:
            self._greet()
            while not self._state.over:
                on_turn(self._state.turn)
                self._play_turn()
            self.recorder.finish()
            points, reason = self.points(), self.reason()
            for number, seat in enumerate(self._seats):
                seat.tell_result("halite", result_for(number, points, reason, self._state))
                seat.close(at_once=not seat.player.ours)  # a user's class may have files to save
        finally:
            for seat in self._seats:
                seat.close(at_once=True)
        self.milliseconds = round((now() - start) * 1000)

    def points(self) -> list[float]:
        return points_of(self._state, self.ejections)

    def reason(self) -> str:
        names = [seat.player.name for seat in self._seats]
        return "; ".join(self.forfeits(names).values()) or ending_of(self._state)

    def forfeits(self, names: Sequence[str]) -> dict[int, str]:
        return {
            seat: f"forfeit at turn {turn}: {names[seat]} {fault}"
            for seat, (turn, fault) in self.ejections.items()
        }

    def replay(self, names: Sequence[str]) -> Json:
        notes = GameNotes(self.seconds, self.forfeits(names))
        return {**self.recorder.replay(names, self.milliseconds), NOTES_KEY: notes.as_json()}

    def _greet(self) -> None:
        clients: dict[int, HaliteClient] = {}
        for number, seat in enumerate(self._seats):
            told = self._clock.limits.seconds if seat.player.ours else None
            try:
                client = seat.client()
                client.ask(opening_text(self._state, number, told))
                clients[number] = client
            except PeerError as error:
                self._fail_start(number, error)
        for number, client in clients.items():
            try:
                name = client.hear_name(self._clock.start_seconds)
                self._seats[number].forbid_fallback()
                self.names[number] = name
            except PeerError as error:
                self._fail_start(number, error)

    def _fail_start(self, number: int, error: PeerError) -> None:
        self._seats[number].raise_refusal()
        self.recorder.fail_start(number)
        self._note_ejection(number, 0, f"failed to start: it {error}")

    def _play_turn(self) -> None:
        state, allowance = self._state, SeatClock(self._clock).allowance
        turn, text = state.turn, turn_text(state)
        orders: list[str | None] = [None] * len(self._seats)
        for hearing in False, True:
            for number, seat in enumerate(self._seats):
                if number in self.ejections:
                    continue
                try:
                    if hearing:
                        line, seconds = seat.client().hear(allowance)
                        seat.forbid_fallback()
                        orders[number] = line
                        self.seconds[number].append(seconds)
                    else:
                        seat.client().ask(text)
                except PeerError as error:
                    self._note_ejection(number, turn, str(error))
        self.recorder.step(orders)
        for event in state.events():
            if event.warning and len(self.logs[event.player]) < _MAX_LOG_LINES:
                self.logs[event.player].append(f"[{turn}] [warn] {event.warning}")
        for number, (fault, given) in enumerate(zip(state.faults, orders, strict=True)):
            if fault and given is not None:
                self._note_ejection(number, turn, fault)
                self.logs[number].append(f"Its line was: {given[:_SHOWN_CHARS]}")

    def _note_ejection(self, number: int, turn: int, fault: str) -> None:
        self.ejections[number] = turn, fault
        self.logs[number].append(f"[{turn}] [error] the bot {fault}")
        seat = self._seats[number]
        # A bot that forfeited by --strict may still be running normally.
        seat.close(at_once=not (seat.player.ours and seat.player.strict))

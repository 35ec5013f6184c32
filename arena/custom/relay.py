"""Plays for a referee of cg-brutaltester's old mode, which leaves the players to the arena.

It prints ``###Input SEAT`` before the lines for a player, ``###Output SEAT COUNT`` to be sent
that player's lines, and at last ``###End`` with the seats from best to worst, ties in one word.
"""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from hashlib import blake2b

from entrant.arena.custom.referee import CommandReferee, last_lines, outcome_of, record, timed_out
from entrant.arena.launch import start_process
from entrant.arena.referee import Outcome, Seat
from entrant.base.errors import quote
from entrant.engines.core.clock import now
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.custom.verdict import Verdict

MOVE_SECONDS, START_SECONDS = 10.0, 30.0  # unless --time is given; and more for the first reply
_ORDER = re.compile(r"###(Input|Output) ([0-9])(?: ([0-9]{1,6}))?")


class _SeatError(Exception):
    def __init__(self, seat: int, cause: str) -> None:
        self.seat, self.cause = seat, cause


@dataclass
class RelayReferee(CommandReferee):
    # Whether to send ###Seed; a referee that expects none would misread all that follows.
    seeded: bool

    def play(self, number: int, setup: str, seats: Sequence[Seat[Channel]]) -> Outcome:
        players, seed = [seat.player for seat in seats], setup if self.seeded else None
        with closing(start_process(self.program)) as process:
            relay = _Relay(self, process, seats)
            try:
                outcome = outcome_of(relay.run(seed), players, relay.moves.hexdigest(), "")
            except _SeatError as error:
                failed = [seat == error.seat for seat in range(self.seats)]
                verdict = Verdict([0] * self.seats, failed)
                outcome = outcome_of(verdict, players, relay.moves.hexdigest(), "")
                outcome.reason = f"forfeit: {players[error.seat].name} {error.cause}"
            except PeerError as error:
                outcome = Outcome.voided(self.seats, f"the referee {error}")
            finally:
                process.close(at_once=True)
                for seat in seats:
                    seat.close(at_once=True)
        stderr = process.take_stderr()
        outcome.move_seconds, outcome.referee_said = relay.seconds, last_lines(stderr)
        outcome.records = record(self.program.command, outcome.reason, stderr)
        return outcome


class _Relay:
    """Carries one game's messages between the referee and the players.

    A PeerError that leaves it is the referee's fault, and a _SeatError is a player's.
    """

    def __init__(
        self, rules: CommandReferee, referee: Channel, seats: Sequence[Seat[Channel]]
    ) -> None:
        self._rules, self._referee = rules, referee
        self._players = [seat.client() for seat in seats]
        self._patience = rules.seconds  # which the players' time does not use up
        self.moves = blake2b()
        self.seconds: list[list[float]] = [[] for _ in seats]

    def run(self, seed: str | None) -> Verdict:
        if seed is not None:
            self._referee.send(f"###Seed {seed}")
        self._referee.send(f"###Start {len(self._players)}")
        listener = None
        while not (line := self._next_line()).startswith("###End"):
            order = _ORDER.fullmatch(line.strip())
            if order and int(order[2]) < len(self._players):
                listener = int(order[2]) if order[1] == "Input" else None
                if listener is None:
                    self._pass_reply(int(order[2]), int(order[3] or 1))
            elif line.startswith("###Error"):  # a remark; the ranking says what came of it
                listener = None
            elif listener is not None and not line.startswith("###"):
                self._tell(listener, line)
            else:
                raise PeerError(f"printed {quote(line)}, which is not in the protocol")
        places = line.split()[1:]
        if sorted("".join(places)) != [str(seat) for seat in range(len(self._players))]:
            raise PeerError(f"printed {quote(line)}, which does not rank each seat once")
        ranks = {int(seat): rank for rank, place in enumerate(places) for seat in place}
        return Verdict([-ranks[seat] for seat in sorted(ranks)], [False] * len(ranks))

    def _next_line(self) -> str:
        began = now()
        received = self._referee.receive(began + self._patience)
        self._patience -= now() - began
        if not received or self._patience < 0:
            raise PeerError(timed_out(self._rules.seconds))
        return received[0].removesuffix("\r")

    def _tell(self, seat: int, line: str) -> None:
        try:
            self._players[seat].send(line)
        except PeerError as error:
            raise _SeatError(seat, str(error)) from None

    def _pass_reply(self, seat: int, count: int) -> None:
        limit = (self._rules.move_seconds or MOVE_SECONDS) + START_SECONDS * (
            not self.seconds[seat]
        )
        began = arrived = now()
        for _ in range(count):
            try:
                received = self._players[seat].receive(began + limit)
            except PeerError as error:
                raise _SeatError(seat, str(error)) from None
            if not received:
                raise _SeatError(seat, f"did not answer within {limit:g} s")
            line, arrived = received
            self.moves.update(f"{line}\n".encode())
            self._referee.send(line.removesuffix("\r"))
        self.seconds[seat].append(max(arrived - began, 0.0))

"""How a game's result reaches a user's ``game_over``, from both ends.

No game's own protocol has a word for it. Our referees therefore add a line of their own, which
they send only to our own engine when it hosts a class: ``entrant-game-over`` and a JSON object,
answered by ``entrant-game-over ok``. Under other managers the engine goes by what it can see.
"""

import json
from collections import deque
from collections.abc import Iterator
from typing import Any, Protocol

from entrant.base.errors import InputError, printable, quote, reading
from entrant.bots.interface import GameResult
from entrant.protocol.channel import Channel, LateError, PeerError
from entrant.protocol.host.handler import Emit, Handler, Request, Urgency
from entrant.protocol.host.player import IDLE_WORK_SECONDS, GuardedPlayer

NOTICE = "entrant-game-over"
PROMISE = f"{NOTICE} later"  # has no reply; it says that a referee will tell the results
RECEIPT = f"{NOTICE} ok"
PATIENCE_SECONDS = IDLE_WORK_SECONDS + 10  # for the receipt

Fields = dict[str, Any]


def result_fields(game: str, result: GameResult[Any]) -> Fields:
    """Write a result in plain values, with its state as a position of the server's ``think``."""
    from entrant.protocol.rpc.table import TABLE

    return result._asdict() | {"state": TABLE.of(game).position_of(result.state)[0]}


def read_result(game: str, fields: Any) -> GameResult[Any]:
    """Undo ``result_fields``, or raise InputError."""
    from entrant.protocol.rpc.table import TABLE

    match fields:
        case {
            "seat": int(seat),
            "outcome": "win" | "draw" | "loss" as outcome,
            "points": int(points) | float(points),
            "reason": str(reason),
        } if seat >= 0 and 0 <= points <= 1:
            position = fields.get("state")
            state_of = None if position is None else TABLE.of(game).state_of
            with reading("the result's state"):
                state = state_of(position, seat) if state_of else None
            return GameResult(seat, outcome, float(points), reason, state)
    raise InputError(f"a result has a seat, an outcome, points and a reason, not {quote(fields)}")


def send_result(channel: Channel, fields: Fields) -> None:
    """Tell our own engine, and wait until its bot has taken it in. Faults raise PeerError."""
    until = channel.send(f"{NOTICE} {json.dumps(fields)}") + PATIENCE_SECONDS
    while received := channel.receive(until):
        if received[0].strip() == RECEIPT:
            return
        if received[0].startswith(NOTICE):
            raise PeerError(f"could not read {received[0][:300]}")
    raise LateError(f"gave no reply within {PATIENCE_SECONDS:g} s")


class Host(Handler, Protocol):
    """A handler whose bot can be told results."""

    @property
    def player(self) -> GuardedPlayer: ...

    def game_result(self) -> GameResult[Any] | None:
        """Return the bot's result, if the protocol has just shown that the game is over."""


class ResultHandler:
    """Adds ``game_over`` to the handler of a line protocol that hosts a user's class."""

    def __init__(self, game: str, handler: Host) -> None:
        self._game, self._handler = game, handler
        self._refereed = False

    def greeting(self) -> list[str]:
        return self._handler.greeting()

    def preset(self, name: str, text: str) -> None:
        self._handler.preset(name, text)

    def requests(self, lines: Iterator[str | None]) -> Iterator[Request]:
        """Yield the protocol's requests, and the notices of results that come between them."""
        first: deque[str | None] = deque()

        def rest() -> Iterator[str | None]:
            while True:
                try:
                    yield first.popleft() if first else next(lines)
                except StopIteration:
                    return

        requests = self._handler.requests(rest())
        for line in lines:
            if line and line.startswith(f"{NOTICE} "):
                yield Request(line)
                continue
            first.append(line)
            if (request := next(requests, None)) is None:
                return
            yield request

    def urgency(self, line: str) -> Urgency:
        return self._handler.urgency(line)

    def handle(self, request: Request, emit: Emit) -> list[str]:
        if request.line.startswith(f"{NOTICE} "):
            return self._take_notice(request.line)
        reply, player = self._handler.handle(request, emit), self._handler.player
        if not self._refereed and player.awaits_result and (result := self._handler.game_result()):
            for line in reply:  # first, since the manager's clock is running
                emit(line)
            player.game_over(result)
            return []
        return reply

    def idle(self) -> None:
        self._handler.idle()

    def _take_notice(self, line: str) -> list[str]:
        self._refereed = True
        if line == PROMISE:
            return []
        if self._handler.player.takes_results:
            try:
                with reading(NOTICE):
                    result = read_result(self._game, json.loads(line.removeprefix(NOTICE)))
            except InputError as error:
                return [printable(str(error))]
            self._handler.player.game_over(result)
        return [RECEIPT]

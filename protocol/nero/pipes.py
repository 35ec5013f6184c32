"""Units over pipes, from both ends: a msgpack array of sensors out, and one of outputs back.

Our own engine, where it hosts a class, is last sent the result as a map, and answers with nil.
"""

import json
from collections.abc import Iterator
from typing import Any, Protocol

import msgpack

from entrant.base.errors import InputError
from entrant.base.limits import MAX_LINE_BYTES
from entrant.bots.interface import BotConfig
from entrant.bots.nero.battle import Rows, checked_outputs, standing_still
from entrant.bots.nero.catalogue import make_builtin
from entrant.bots.user import is_class_spec
from entrant.engines.nero.rules import SENSORS
from entrant.protocol.channel import LateError, PeerError
from entrant.protocol.host.handler import Request, Warn
from entrant.protocol.host.player import GuardedPlayer
from entrant.protocol.limits import Limits
from entrant.protocol.results import PATIENCE_SECONDS, Fields, read_result

TICK_SECONDS = 1.0
RESERVE_SECONDS = 0.2
MAX_UNITS = 1000
_UNREADABLE = (ValueError, TypeError, msgpack.UnpackException)


def _unpacker() -> Any:
    return msgpack.Unpacker(max_buffer_size=MAX_LINE_BYTES, max_array_len=MAX_UNITS)


class PipeEngine:
    """Plays a team over pipes: it reads sensors, and replies with outputs."""

    def __init__(self, config: BotConfig, rules: int | None, seconds: float, warn: Warn) -> None:
        self._built_in = not is_class_spec(config.bot)
        self._player = GuardedPlayer(make_builtin(config, rules), warn, built_in=self._built_in)
        self._limits = Limits(seconds)
        self._count = 0  # of messages; a referee in this process brings each in a call of its own
        self._player.new_game(Request(""))

    def replies(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Yield a reply to each message.

        Raises InputError for unreadable input, or for input that ends inside a message.
        """
        unpacker, fed, used = _unpacker(), 0, 0
        for chunk in chunks:
            try:
                unpacker.feed(chunk)
                fed += len(chunk)
                for message in unpacker:
                    used, self._count = unpacker.tell(), self._count + 1
                    yield msgpack.packb(self._answer(self._count, message))
            except InputError:
                raise
            except _UNREADABLE as error:
                cause = str(error) or type(error).__name__
                raise InputError(
                    f"message {self._count + 1} is not readable msgpack: {cause}"
                ) from None
        if used < fed:
            raise InputError(f"the input ends inside message {self._count + 1}")

    def _answer(self, count: int, sensors: Any) -> Rows | None:
        if isinstance(sensors, dict) and "outcome" in sensors:
            self._player.game_over(read_result("nero", sensors))
            return None
        if not are_sensors(sensors):
            raise InputError(
                f"message {count}: expected an array of {SENSORS} numbers for each unit"
            )
        return self._player.decide(
            [row.copy() for row in sensors],
            Request(""),
            self._limits,
            reserve=RESERVE_SECONDS,
            fallback=standing_still(sensors),
            check=lambda reply: checked_outputs(reply, sensors),
            place=lambda: (count, json.dumps(sensors)),
        )


def are_sensors(rows: object) -> bool:
    return isinstance(rows, list) and all(map(_is_row, rows))


def _is_row(row: object) -> bool:
    return (
        isinstance(row, list)
        and len(row) in (0, SENSORS)
        and all(isinstance(value, int | float) for value in row)
    )


class ByteChannel(Protocol):
    def send_bytes(self, data: bytes) -> float: ...

    def receive_bytes(self, until: float) -> tuple[bytes, float] | None: ...


class PipeClient:
    """Drives a player over pipes: it sends sensors, and reads the outputs."""

    def __init__(self, channel: ByteChannel) -> None:
        self._channel = channel
        self._unpacker = _unpacker()
        self._sensors: Rows = []
        self._asked = self._arrived = 0.0

    def ask(self, sensors: Rows) -> None:
        self._sensors, self._asked = sensors, self._channel.send_bytes(msgpack.packb(sensors))

    def send_result(self, fields: Fields) -> None:
        """Tell our own engine, and wait until its bot has taken it in."""
        until = self._channel.send_bytes(msgpack.packb(fields)) + PATIENCE_SECONDS
        if self._channel.receive_bytes(until) is None:
            raise LateError(f"gave no reply within {PATIENCE_SECONDS:g} s")

    def hear(self, allowance: float) -> tuple[Rows, float]:
        """Wait for the player's outputs, and return them with the seconds that they took."""
        try:
            while not (messages := [each for _, each in zip([0], self._unpacker, strict=False)]):
                received = self._channel.receive_bytes(self._asked + allowance)
                if received is None or received[1] > self._asked + allowance:
                    raise LateError(f"gave no reply within {allowance:g} s")
                self._unpacker.feed(received[0])
                self._arrived = received[1]
            return checked_outputs(messages[0], self._sensors), max(
                self._arrived - self._asked, 0.0
            )
        except _UNREADABLE as error:
            raise PeerError(f"gave a bad reply: {str(error) or type(error).__name__}") from None

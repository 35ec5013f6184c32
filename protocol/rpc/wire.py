"""The messages of msgpack-RPC, and our error codes."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import msgpack

from entrant.base.errors import IllegalMoveError, InputError

REQUEST, RESPONSE, NOTIFICATION = 0, 1, 2
MAX_MESSAGE_BYTES = 1 << 20
MAX_NESTING = 32
_UNREADABLE = (ValueError, TypeError, OverflowError, msgpack.UnpackException)
_HEAD_BYTES = 16  # hold a message's type and id


class Code(IntEnum):
    BAD_CALL = 1
    ILLEGAL_MOVE = 2
    OVER_LIMIT = 3
    NO_TOKEN = 4
    FAULT = 5


class LimitError(InputError):
    """A client has passed one of the stated limits."""


class TokenError(InputError):
    """A client has not shown the token."""


class Call(NamedTuple):
    id: int | None  # None in a notification
    method: str
    params: list[Any]


def new_packer() -> Any:
    return msgpack.Packer(unicode_errors="replace")


def error_message(call_id: int | None, error: Exception) -> list[Any]:
    """Make an error response, or the notification ``error`` if no request is to blame."""
    codes = (
        (IllegalMoveError, Code.ILLEGAL_MOVE),
        (LimitError, Code.OVER_LIMIT),
        (TokenError, Code.NO_TOKEN),
        (InputError, Code.BAD_CALL),
    )
    code = next((code for kind, code in codes if isinstance(error, kind)), Code.FAULT)
    body = [int(code), "the server failed; its log says why" if code is Code.FAULT else str(error)]
    return [NOTIFICATION, "error", body] if call_id is None else [RESPONSE, call_id, body, None]


class Splitter:
    """Cuts a stream into messages without building them, so that no header can claim memory."""

    def __init__(self, most_bytes: int = MAX_MESSAGE_BYTES) -> None:
        self.most_bytes = most_bytes
        self.pending = bytearray()  # begins with the message that is being read
        self._skipper = msgpack.Unpacker(read_size=1024, max_buffer_size=2 * MAX_MESSAGE_BYTES)
        self._start = 0

    def split(self, chunk: bytes) -> Iterator[bytes]:
        """Yield the messages that a chunk completes. After an InputError the stream is unusable."""
        self.pending += chunk
        self._skipper.feed(chunk)
        while self.pending:
            try:
                self._skipper.skip()
            except msgpack.OutOfData:
                self._require_room(len(self.pending))
                return
            except msgpack.StackError:
                raise _too_deep() from None
            except _UNREADABLE:
                raise InputError("the input is not msgpack") from None
            size = self._skipper.tell() - self._start
            self._require_room(size)
            message = bytes(self.pending[:size])
            del self.pending[:size]
            self._start += size
            yield message

    def _require_room(self, size: int) -> None:
        if size > self.most_bytes:
            raise LimitError(f"a message is longer than the limit of {self.most_bytes} bytes")


def request_id(message: bytes | bytearray) -> int | None:
    """Find the id of a request of which only the beginning is readable."""
    head = msgpack.Unpacker(max_buffer_size=_HEAD_BYTES)
    head.feed(message[:_HEAD_BYTES])
    try:
        head.read_array_header()
        kind, number = head.unpack(), head.unpack()
    except _UNREADABLE:
        return None
    return number if type(kind) is int and kind == REQUEST and type(number) is int else None


def read_call(message: bytes) -> Call:
    try:
        fields = msgpack.unpackb(message, unicode_errors="replace")
    except _UNREADABLE:
        raise InputError("a value is unreadable, such as a map whose keys are not text") from None
    match fields:
        case [0, call_id, method, params] if type(call_id) is int and _is_call(method, params):
            pass
        case [2, method, params] if _is_call(method, params):
            call_id = None
        case _:
            raise InputError("a message is [0, id, method, params] or [2, method, params]")
    _require_shallow(params)
    name = method.decode(errors="replace") if isinstance(method, bytes) else method
    return Call(call_id, name, params)


def _is_call(method: object, params: object) -> bool:
    return type(method) in (str, bytes) and type(params) is list


def _require_shallow(params: list[Any]) -> None:
    layer: list[Any] = [params]
    for _ in range(MAX_NESTING):
        layer = [
            item
            for group in layer
            for item in (group if type(group) is list else group.values())
            if type(item) in (list, dict)
        ]
        if not layer:
            return
    raise _too_deep()


def _too_deep() -> LimitError:
    return LimitError(f"a message is nested deeper than the limit of {MAX_NESTING}")

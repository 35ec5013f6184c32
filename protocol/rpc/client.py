"""The driving end: a small blocking client."""

import socket
from collections.abc import Callable
from itertools import count
from typing import Any

import msgpack

from entrant.protocol.channel import PeerError
from entrant.protocol.host.addresses import Address, dial
from entrant.protocol.rpc.wire import MAX_MESSAGE_BYTES, NOTIFICATION, REQUEST, RESPONSE, new_packer

_CHUNK_BYTES = 1 << 16


class RemoteError(PeerError):
    """The server answered with an error."""

    def __init__(self, error: Any) -> None:
        paired = isinstance(error, list) and len(error) == 2
        super().__init__(f"answered with the error: {error[1] if paired else error}")
        self.code: int | None = error[0] if paired else None


class Client:
    def __init__(self, address: Address, token: str | None = None) -> None:
        self.on_notification: Callable[[str, list[Any]], None] = lambda method, params: None
        self.connection: socket.socket = dial(address, token)
        self._unpacker = msgpack.Unpacker(read_size=1024, max_buffer_size=8 * MAX_MESSAGE_BYTES)
        self._packer = new_packer()
        self._ids = count()
        self._early: dict[int, tuple[Any, Any]] = {}  # replies that nobody has waited for yet
        if token:
            self.call("auth", token)

    def call(self, method: str, *params: Any) -> Any:
        return self.wait(self.send(method, *params))

    def send(self, method: str, *params: Any) -> int:
        """Send a request, and return the id to pass to ``wait``."""
        call_id = next(self._ids) % 2**32
        try:
            self.connection.sendall(self._packer.pack([REQUEST, call_id, method, params]))
        except OSError:
            raise PeerError("closed the connection") from None
        return call_id

    def wait(self, call_id: int) -> Any:
        while call_id not in self._early:
            match self._receive():
                case [kind, int(number), error, result] if kind == RESPONSE:
                    self._early[number] = error, result
                case [kind, "error", error] if kind == NOTIFICATION:
                    raise RemoteError(error)
                case [kind, str(method), list(params)] if kind == NOTIFICATION:
                    self.on_notification(method, params)
                case _:
                    raise PeerError("does not speak msgpack-RPC")
        error, result = self._early.pop(call_id)
        if error is not None:
            raise RemoteError(error)
        return result

    def close(self) -> None:
        self.connection.close()

    def _receive(self) -> Any:
        while True:
            try:
                for message in self._unpacker:
                    return message
                if not (chunk := self.connection.recv(_CHUNK_BYTES)):
                    raise ConnectionError
                self._unpacker.feed(chunk)
            except TimeoutError:
                raise PeerError("gave no reply in time") from None
            except OSError:
                raise PeerError("closed the connection") from None
            except (ValueError, TypeError, msgpack.UnpackException):
                raise PeerError("does not speak msgpack-RPC") from None

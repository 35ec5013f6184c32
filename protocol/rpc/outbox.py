"""What is on its way to one client."""

import asyncio
from typing import Any

from entrant.protocol.rpc.wire import LimitError, new_packer

MAX_UNREAD_BYTES = 8 << 20
UNREAD_SECONDS = 5.0  # for a client at that limit to read some
_LITTLE_BYTES = 1 << 16


class Outbox:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._transport = writer.transport
        self._packer = new_packer()
        self._waiting: list[bytes] = []
        self._sealed = False
        self._transport.set_write_buffer_limits(MAX_UNREAD_BYTES, MAX_UNREAD_BYTES - _LITTLE_BYTES)

    def put(self, message: list[Any]) -> None:
        """Queue a message for the next ``flush``."""
        self._waiting.append(self._packer.pack(message))

    def offer(self, message: list[Any]) -> None:
        """Send a message at once, or drop it if the client is behind with its reading."""
        if self._transport.get_write_buffer_size() < _LITTLE_BYTES:
            self.put(message)
            self.flush()

    def flush(self) -> None:
        if self._waiting and not (self._sealed or self._transport.is_closing()):
            self._transport.write(b"".join(self._waiting))
        self._waiting.clear()

    async def deliver(self) -> None:
        """Flush, and wait if the client has too much to read."""
        self.flush()
        if self._transport.is_closing():
            raise ConnectionError
        if self._transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            try:
                await asyncio.wait_for(self._writer.drain(), UNREAD_SECONDS)
            except TimeoutError:
                limit = f"the limit of {MAX_UNREAD_BYTES} bytes"
                raise LimitError(f"your unread replies have passed {limit}") from None

    def seal(self) -> None:
        """Send what is queued, and then end the output."""
        self.flush()
        self._sealed = True
        self._writer.write_eof()

"""One client's stream: its messages in order, and the limits that only a stream has."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from entrant.base.errors import InputError
from entrant.engines.core.clock import now
from entrant.protocol.host.addresses import TOKEN_SECONDS
from entrant.protocol.host.loop import LAST_SEARCH_SECONDS
from entrant.protocol.rpc.session import House, Session
from entrant.protocol.rpc.wire import (
    MAX_MESSAGE_BYTES,
    LimitError,
    Splitter,
    TokenError,
    error_message,
    pack,
    read_call,
    request_id,
)

MAX_UNREAD_BYTES = 8 << 20
UNREAD_SECONDS = 5.0  # for a client at that limit to read some
FAREWELL_SECONDS = 5.0  # for it to read the rest, once its connection is to close
STRANGER_MESSAGE_BYTES = 4096  # before it has shown the token
_DROP_PROGRESS_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 16
_SLICE_SECONDS = 0.001  # after which the other clients have a turn


class Connection:
    def __init__(
        self,
        house: House,
        token: str | None,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self._reader, self._writer = reader, writer
        self._session = Session(house, token, self._send, self._notify)
        self._splitter = Splitter(MAX_MESSAGE_BYTES if token is None else STRANGER_MESSAGE_BYTES)
        self._outbox: list[bytes] = []
        self._open = True
        writer.transport.set_write_buffer_limits(MAX_UNREAD_BYTES, MAX_UNREAD_BYTES - _CHUNK_BYTES)

    async def serve(self) -> None:
        """Until the client leaves or is sent away. Cancelled, it still answers its searches."""
        last_seconds = 0.0
        try:
            await self._converse()
            last_seconds = LAST_SEARCH_SECONDS
        except TimeoutError:
            self._send(error_message(None, TokenError(f"no token came in {TOKEN_SECONDS:g} s")))
        except TokenError:
            pass  # it has been told
        except InputError as error:
            self._send(error_message(request_id(self._splitter.pending), error))
        except OSError:
            pass
        finally:
            await self._session.end(last_seconds)

    async def turn_away(self, reason: InputError) -> None:
        """As the reply to its first request, which is where a client looks for one."""
        call_id = None
        with suppress(OSError, InputError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                async for message in self._messages():
                    if (call_id := request_id(message)) is not None:
                        break
        self._send(error_message(call_id, reason))

    async def close(self, seconds: float | None = FAREWELL_SECONDS) -> None:
        """Closing with unread input could make the client's system drop our last words."""
        self._flush()
        self._open = False
        try:
            with suppress(OSError):
                async with asyncio.timeout(seconds):
                    self._writer.write_eof()
                    while await self._reader.read(_CHUNK_BYTES):
                        pass
                    self._writer.close()
                    await self._writer.wait_closed()
        finally:
            if self._writer.transport.get_write_buffer_size():
                self._writer.transport.abort()
            self._writer.close()

    async def _messages(self) -> AsyncIterator[bytes]:
        while chunk := await self._reader.read(_CHUNK_BYTES):
            slice_end = now() + _SLICE_SECONDS
            for message in self._splitter.split(chunk):
                yield message
                if now() > slice_end:
                    await self._give_way()
                    await asyncio.sleep(0)
                    slice_end = now() + _SLICE_SECONDS
            await self._give_way()
            if len(chunk) == _CHUNK_BYTES:  # more is waiting, so reading would not pause
                await asyncio.sleep(0)

    async def _converse(self) -> None:
        async with asyncio.timeout(None if self._session.admitted else TOKEN_SECONDS) as timeout:
            async for message in self._messages():
                try:
                    call = read_call(message)
                except InputError as error:
                    self._send(error_message(call_id := request_id(message), error))
                    if call_id is None:  # whatever it speaks, it is not msgpack-RPC
                        return
                    continue
                await self._session.handle(call)
                if timeout.when() is not None and self._session.admitted:
                    timeout.reschedule(None)
                    self._splitter.most_bytes = MAX_MESSAGE_BYTES

    async def _give_way(self) -> None:
        self._flush()
        if self._writer.transport.is_closing():
            raise ConnectionError
        if self._writer.transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            try:
                await asyncio.wait_for(self._writer.drain(), UNREAD_SECONDS)
            except TimeoutError:
                limit = f"the limit of {MAX_UNREAD_BYTES} bytes"
                raise LimitError(f"your unread replies have passed {limit}") from None

    def _send(self, message: list[Any]) -> None:
        if not self._outbox:
            asyncio.get_running_loop().call_soon(self._flush)
        self._outbox.append(pack(message))

    def _notify(self, message: list[Any]) -> None:
        if self._writer.transport.get_write_buffer_size() < _DROP_PROGRESS_BYTES:
            with suppress(OverflowError):  # a user's bot may report any number
                self._send(message)

    def _flush(self) -> None:
        if self._outbox and self._open and not self._writer.transport.is_closing():
            self._writer.write(b"".join(self._outbox))
        self._outbox.clear()

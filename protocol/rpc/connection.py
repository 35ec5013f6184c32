"""One client's stream: its messages in order, and the limits that only a stream has."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from entrant.base.errors import InputError
from entrant.engines.core.clock import now
from entrant.protocol.host.addresses import TOKEN_SECONDS
from entrant.protocol.host.loop import LAST_SEARCH_SECONDS
from entrant.protocol.rpc.outbox import Outbox
from entrant.protocol.rpc.session import ServerContext, Session
from entrant.protocol.rpc.wire import (
    MAX_MESSAGE_BYTES,
    Splitter,
    TokenError,
    error_message,
    read_call,
    request_id,
)

FAREWELL_SECONDS = 5.0  # for a client to read the rest, once its connection is to close
STRANGER_MESSAGE_BYTES = 4096  # before it has shown the token
_CHUNK_BYTES = 1 << 16
_SLICE_SECONDS = 0.001  # after which the other clients have a turn


class Connection:
    def __init__(
        self,
        house: ServerContext,
        token: str | None,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self._reader, self._writer = reader, writer
        self._outbox = Outbox(writer)
        self._session = Session(house, token, self._outbox)
        self._splitter = Splitter(MAX_MESSAGE_BYTES if token is None else STRANGER_MESSAGE_BYTES)

    async def serve(self) -> None:
        """Serve the client until it leaves or is sent away.

        Even if this is cancelled, the searches under way are still answered.
        """
        last_seconds = 0.0
        try:
            await self._converse()
            last_seconds = LAST_SEARCH_SECONDS
        except TimeoutError:
            self._outbox.put(
                error_message(None, TokenError(f"no token came in {TOKEN_SECONDS:g} s"))
            )
        except TokenError:
            pass  # it has been told
        except InputError as error:
            self._outbox.put(error_message(request_id(self._splitter.pending), error))
        except OSError:
            pass
        finally:
            await self._session.end(last_seconds)

    async def turn_away(self, reason: InputError) -> None:
        """Refuse the client in a reply to its first request, which is where it will look."""
        call_id = None
        with suppress(OSError, InputError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                async for message in self._messages():
                    if (call_id := request_id(message)) is not None:
                        break
        self._outbox.put(error_message(call_id, reason))

    async def close(self, seconds: float | None = FAREWELL_SECONDS) -> None:
        """Close the connection after reading what the client still sends.

        Closing with unread input could make the client's system drop our last messages.
        """
        try:
            with suppress(OSError):
                async with asyncio.timeout(seconds):
                    self._outbox.seal()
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
                    await self._outbox.deliver()
                    await asyncio.sleep(0)
                    slice_end = now() + _SLICE_SECONDS
            await self._outbox.deliver()
            if len(chunk) == _CHUNK_BYTES:  # more is waiting, so reading would not pause
                await asyncio.sleep(0)

    async def _converse(self) -> None:
        async with asyncio.timeout(None if self._session.admitted else TOKEN_SECONDS) as timeout:
            async for message in self._messages():
                try:
                    call = read_call(message)
                except InputError as error:
                    self._outbox.put(error_message(call_id := request_id(message), error))
                    if call_id is None:  # whatever it speaks, it is not msgpack-RPC
                        return
                    continue
                await self._session.handle(call)
                if timeout.when() is not None and self._session.admitted:
                    timeout.reschedule(None)
                    self._splitter.most_bytes = MAX_MESSAGE_BYTES

"""Accepts clients on sockets and on stdio, until it is told to stop."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import partial

from entrant.protocol.host.addresses import set_no_delay
from entrant.protocol.host.loop import SWITCH_SECONDS
from entrant.protocol.host.relay import chunks_of, feed, pump
from entrant.protocol.host.streams import Stdio
from entrant.protocol.rpc.connection import FAREWELL_SECONDS, Connection
from entrant.protocol.rpc.session import ServerContext
from entrant.protocol.rpc.threads import in_thread
from entrant.protocol.rpc.wire import LimitError

_SHUTDOWN_SECONDS = 0.2  # for clients to read their last replies
_SPARE_FILES = 256


class Server:
    def __init__(self, house: ServerContext, token: str | None) -> None:
        self._context = house
        self._token = token
        self._conversations: set[asyncio.Task[None]] = set()
        self._visits: set[asyncio.Task[None]] = set()  # each from its start to its farewell
        self._stopping = asyncio.Event()
        self._signal: int | None = None

    async def run(
        self, listeners: Sequence[socket.socket], stdio: Stdio | None, ready: Callable[[], None]
    ) -> int | None:
        """Serve until a signal comes or the client on stdio leaves, and return that signal."""
        sys.setswitchinterval(SWITCH_SECONDS)
        _allow_open_files(self._context.bounds.clients + _SPARE_FILES)
        loop = asyncio.get_running_loop()
        for number in signal.SIGTERM, signal.SIGINT:
            signal.signal(number, lambda got, frame: loop.call_soon_threadsafe(self._stop, got))
            with suppress(NotImplementedError):  # better, since it wakes the loop; not on Windows
                loop.add_signal_handler(number, self._stop, number)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=_forget_signals)
        welcome = partial(self._welcome, self._token, FAREWELL_SECONDS)
        servers = [
            await asyncio.start_server(welcome, sock=listener, backlog=socket.SOMAXCONN)
            for listener in listeners
        ]
        output = [await self._serve_stdio(stdio)] if stdio else []
        ready()
        await self._stopping.wait()
        for server in servers:
            server.close()
        for conversation in self._conversations:
            conversation.cancel()
        for tasks, seconds in (
            (self._conversations, None),
            ({*self._visits, *output}, _SHUTDOWN_SECONDS),
        ):
            if tasks:
                await asyncio.wait(tasks, timeout=seconds)
        return self._signal

    def _stop(self, number: int | None) -> None:
        self._signal = self._signal or number
        self._stopping.set()

    async def _serve_stdio(self, stdio: Stdio) -> asyncio.Future[None]:
        """Serve stdio through a socket pair, as an event loop cannot wait on all kinds of file."""
        inner, outer = socket.socketpair()
        feed(stdio.chunks(), outer)
        output = in_thread(lambda: pump(chunks_of(outer), stdio.write_bytes))
        output.add_done_callback(lambda _: self._stop(None))
        self._welcome(None, None, *await asyncio.open_connection(sock=inner))
        return output

    def _welcome(
        self,
        token: str | None,
        farewell_seconds: float | None,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        set_no_delay(writer.get_extra_info("socket"))
        connection = Connection(self._context, token, reader, writer)
        if len(self._conversations) < (most := self._context.bounds.clients):
            talk = _tracked(connection.serve(), self._conversations)
        else:
            reason = LimitError(f"the server has {most} clients, which is its limit")
            talk = asyncio.create_task(connection.turn_away(reason))

        async def visit() -> None:
            await asyncio.wait([talk])
            await connection.close(farewell_seconds)

        _tracked(visit(), self._visits)


def _forget_signals() -> None:
    """Reset the signal handling in a forked child.

    Otherwise the SIGTERM that ends a bot's pool would spare the workers, and stop the server.
    """
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _tracked(
    work: Coroutine[None, None, None], tasks: set[asyncio.Task[None]]
) -> asyncio.Task[None]:
    task = asyncio.create_task(work)
    tasks.add(task)
    task.add_done_callback(tasks.discard)
    return task


def _allow_open_files(count: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            with suppress(ValueError, OSError):
                resource.setrlimit(
                    resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard)
                )

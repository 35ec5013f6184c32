"""Serves a Session on a loopback socket, and ticks it between reads."""

import selectors
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress

from entrant.base.errors import InputError
from entrant.engines.core.clock import now
from entrant.protocol.games import ServingEnd
from entrant.protocol.host.addresses import LOOPBACK, explained
from entrant.protocol.nero.frames import (
    Frame,
    FrameSplitter,
    OversizeError,
    error_frame,
    parse_frame,
)
from entrant.protocol.nero.session import Session

SERVER = ServingEnd(None, pipe_flags=("--stdio",))
MAX_CLIENTS = 32
MAX_UNREAD_BYTES = 1 << 16  # the window reads nothing while a dialog is open; charts are dropped
_SIGNAL_SECONDS = 0.5  # a signal that comes just before a wait, or on Windows, does not end it
_MAX_LAG_SECONDS = 0.1


class _Client:
    def __init__(self) -> None:
        self.splitter = FrameSplitter()
        self.unsent = bytearray()
        self.is_panel = False  # which reads no messages


class Server:
    def __init__(
        self, session: Session, port: int, ticks_per_second: float, warn: Callable[[str], None]
    ) -> None:
        with explained(f"cannot listen on port {port}"):
            self._listener = socket.create_server((LOOPBACK, port))  # with address reuse
        self._listener.setblocking(False)
        self.port = self._listener.getsockname()[1]
        self._session, self._warn = session, warn
        self._period = 1 / ticks_per_second if ticks_per_second else 0.0
        self._clients: dict[socket.socket, _Client] = {}
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)

    def run(self) -> None:
        session, due = self._session, now()
        while True:
            wait = max(due - now(), 0) if session.busy else _SIGNAL_SECONDS
            for key, events in self._selector.select(wait):
                assert isinstance(key.fileobj, socket.socket)
                if key.fileobj is self._listener:
                    self._accept()
                elif events & selectors.EVENT_READ:
                    self._read(key.fileobj)
            if session.busy and now() >= due:
                self._tick()
                due = max(due, now() - _MAX_LAG_SECONDS) + max(self._period, session.delay)
            for connection in list(self._clients):
                self._flush(connection)

    def _tick(self) -> None:
        session = self._session
        try:
            session.tick()
        except Exception as error:  # a user's agent may raise anything
            session.running = False
            self._warn(
                f"an agent failed, so the game is paused:\n{traceback.format_exc().rstrip()}"
            )
            session.outbox.append(error_frame("Agent Error", f"{type(error).__name__}: {error}"))
        for client in self._clients.values():
            if not client.is_panel and len(client.unsent) < MAX_UNREAD_BYTES:
                client.unsent += b"".join(session.outbox)
        session.outbox.clear()

    def _accept(self) -> None:
        with suppress(OSError):
            connection, _ = self._listener.accept()
            if len(self._clients) >= MAX_CLIENTS:
                connection.close()
                return
            connection.setblocking(False)
            self._clients[connection] = _Client()
            self._selector.register(connection, selectors.EVENT_READ)

    def _read(self, connection: socket.socket) -> None:
        client = self._clients[connection]
        try:
            data = connection.recv(1 << 16)
            for frame in client.splitter.feed(data):
                self._handle(client, frame)
        except BlockingIOError:
            return
        except OversizeError as error:
            self._refuse(client, "Message Error", error)
            with suppress(OSError):
                connection.send(client.unsent)
            data = b""
        except OSError:
            data = b""
        if not data:
            self._drop(connection)

    def _handle(self, client: _Client, frame: Frame) -> None:
        title = "Message Error"
        try:
            for message in parse_frame(frame):
                if not isinstance(message, dict):
                    client.is_panel = message.from_panel
                    title = f"{message.name.rstrip('12').capitalize()[:20]} Error"
                self._session.obey(message)
        except Exception as error:  # a user's agent may raise anything
            self._refuse(client, title, error)

    def _refuse(self, client: _Client, title: str, error: Exception) -> None:
        text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        self._warn("\n".join([text, *getattr(error, "__notes__", ())]))
        if len(client.unsent) < 2 * MAX_UNREAD_BYTES:
            client.unsent += error_frame(title, text)

    def _flush(self, connection: socket.socket) -> None:
        unsent = self._clients[connection].unsent
        try:
            del unsent[: connection.send(unsent) if unsent else 0]
        except BlockingIOError:
            pass
        except OSError:  # it has gone, but what it sent before is still read
            unsent.clear()
        events = selectors.EVENT_READ | (selectors.EVENT_WRITE if unsent else 0)
        if self._selector.get_key(connection).events != events:
            self._selector.modify(connection, events)

    def _drop(self, connection: socket.socket) -> None:
        self._selector.unregister(connection)
        del self._clients[connection]
        connection.close()

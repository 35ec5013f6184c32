"""Carries an engine's own protocol over a socket, from both ends.

A client may begin with the line ``entrant-token TOKEN``. A server that turns it away sends one
line that begins with ``entrant-refusal``. All other bytes are the protocol's. A connection is
reset, not closed, unless its engine ends well.
"""

import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from threading import BoundedSemaphore, Thread

from entrant.base.errors import InputError
from entrant.protocol.host.addresses import MAX_TOKEN_BYTES, TOKEN_SECONDS, is_token, set_no_delay
from entrant.protocol.host.exiting import LONGEST_EXIT_SECONDS

TOKEN_PREFIX = b"entrant-token "
REFUSAL_PREFIX = b"entrant-refusal "
MAX_ENGINES = 32
EXIT_SECONDS = 2.0  # for a client to take an engine's last words
_RPC_ERROR = b"\x93\x02\xa5error"
_CHUNK_BYTES = 1 << 16
_MAX_PREAMBLE_BYTES = 2 * MAX_TOKEN_BYTES
_POLL_SECONDS = 0.5


def chunks_of(connection: socket.socket) -> Iterator[bytes]:
    with suppress(OSError):
        yield from iter(lambda: connection.recv(_CHUNK_BYTES), b"")


def pump(chunks: Iterable[bytes], write: Callable[[bytes], object]) -> None:
    """Copy chunks to ``write`` until either end closes."""
    with suppress(OSError, ValueError):
        for chunk in chunks:
            write(chunk)


def feed(chunks: Iterable[bytes], connection: socket.socket) -> None:
    """Send these in the background, and then the end of input."""

    def send() -> None:
        pump(chunks, connection.sendall)
        with suppress(OSError):
            connection.shutdown(socket.SHUT_WR)

    Thread(target=send, daemon=True).start()


def split_preamble(chunks: Iterator[bytes], prefix: bytes) -> tuple[bytes | None, Iterator[bytes]]:
    """Split off a first line that begins with ``prefix``.

    Returns the rest of that line, or None if there is no such line, and all the input that follows.
    """
    head = b""
    for chunk in chunks:
        head += chunk
        may_be_one = prefix.startswith(head[: len(prefix)])
        if not may_be_one or b"\n" in head or len(head) > _MAX_PREAMBLE_BYTES:
            break
    if not head.startswith(prefix):
        return None, chain([head], chunks)
    line, _, rest = head.partition(b"\n")
    return line[len(prefix) :].strip(), chain([rest], chunks)


def bridge(
    connection: socket.socket,
    token: str | None,
    chunks: Iterable[bytes],
    write: Callable[[bytes], object],
) -> None:
    """Relay a client's input and output to an engine on a socket, until the engine ends.

    Raises InputError if the server refuses the client or the engine fails.
    """
    if token:
        connection.sendall(TOKEN_PREFIX + token.encode() + b"\n")
    feed(chunks, connection)
    try:
        received = iter(lambda: connection.recv(_CHUNK_BYTES), b"")
        refusal, replies = split_preamble(received, REFUSAL_PREFIX)
        if refusal is not None:
            raise InputError(f"the server refuses: {refusal.decode(errors='replace')}")
        if (first := next(replies)).startswith(_RPC_ERROR):
            raise InputError("that is entrant serve; connect joins entrant engine GAME --listen")
        for chunk in chain([first], replies):
            pump([chunk], write)
    except OSError:
        raise InputError("the engine failed or was stopped; its server's stderr says why") from None


class EngineListener:
    """Runs ``command`` afresh for each client, so that none can disturb another."""

    def __init__(self, command: Sequence[str], token: str | None) -> None:
        self._command = command
        self._token = token
        self._room = BoundedSemaphore(MAX_ENGINES)
        self._engines: set[subprocess.Popen[bytes]] = set()
        self._stopping = False

    def run(self, listener: socket.socket) -> None:
        """Accept clients until a signal's handler raises, and then end every engine."""
        listener.settimeout(_POLL_SECONDS)  # on Windows only a timed wait can be interrupted
        try:
            while True:
                try:
                    connection = listener.accept()[0]
                except TimeoutError:
                    continue
                except OSError:  # such as too many open files
                    time.sleep(_POLL_SECONDS)
                    continue
                Thread(target=self._serve, args=[connection], daemon=True).start()
        finally:
            self._stopping, engines = True, list(self._engines)
            end = time.monotonic() + LONGEST_EXIT_SECONDS
            try:
                for engine in engines:  # a user's bot may have files to save
                    assert engine.stdin is not None
                    engine.stdin.close()
                for engine in engines:
                    with suppress(subprocess.TimeoutExpired):
                        engine.wait(end - time.monotonic())
            finally:
                for engine in engines:
                    engine.kill()

    def _serve(self, connection: socket.socket) -> None:
        with connection, suppress(OSError):
            set_no_delay(connection)
            try:
                self._host(connection, self._admit(connection))
            except InputError as error:
                connection.sendall(REFUSAL_PREFIX + f"{error}\n".encode())
            # Closing with unread input could make the peer's system drop our last words.
            connection.shutdown(socket.SHUT_WR)
            pump(_within(EXIT_SECONDS, connection), lambda chunk: None)

    def _admit(self, connection: socket.socket) -> Iterator[bytes]:
        """Check a client's token, and return the rest of its input.

        With no token to check this does not wait, so an engine may greet before any input comes.
        """
        if self._token is None:
            return _without_token(chunks_of(connection))
        head = _within(TOKEN_SECONDS, connection)
        shown, rest = split_preamble(head, TOKEN_PREFIX)
        if shown is None or not is_token(shown, self._token):
            raise InputError("a token is needed" if shown is None else "the token is wrong")
        connection.settimeout(None)
        return chain([next(rest)], chunks_of(connection))

    def _host(self, connection: socket.socket, chunks: Iterator[bytes]) -> None:
        if not self._room.acquire(blocking=False):
            raise InputError(f"it has {MAX_ENGINES} clients, which is its limit")
        pipe = subprocess.PIPE
        try:
            _reset_on_close(connection, True)
            with subprocess.Popen(self._command, stdin=pipe, stdout=pipe, bufsize=0) as engine:
                self._engines.add(engine)
                Thread(target=_drive, args=[engine, chunks], daemon=True).start()
                output = engine.stdout
                assert output is not None
                pump(iter(lambda: output.read(_CHUNK_BYTES), b""), connection.sendall)
                _finish(engine)
                self._engines.discard(engine)
            if engine.returncode or self._stopping:
                raise ConnectionAbortedError
            _reset_on_close(connection, False)
        finally:
            self._room.release()


def _without_token(chunks: Iterator[bytes]) -> Iterator[bytes]:
    yield from split_preamble(chunks, TOKEN_PREFIX)[1]


def _within(seconds: float, connection: socket.socket) -> Iterator[bytes]:
    end, chunks = time.monotonic() + seconds, chunks_of(connection)
    while (left := end - time.monotonic()) > 0:
        connection.settimeout(left)
        if not (chunk := next(chunks, b"")):
            return
        yield chunk


def _drive(engine: "subprocess.Popen[bytes]", chunks: Iterator[bytes]) -> None:
    stdin = engine.stdin
    assert stdin is not None

    def write(chunk: bytes) -> None:
        while chunk:
            chunk = chunk[stdin.write(chunk) :]

    pump(chunks, write)
    stdin.close()
    _finish(engine)


def _reset_on_close(connection: socket.socket, reset: bool) -> None:
    linger = struct.pack("HH" if sys.platform == "win32" else "ii", reset, 0)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)


def _finish(engine: "subprocess.Popen[bytes]") -> None:
    with suppress(subprocess.TimeoutExpired):
        engine.wait(LONGEST_EXIT_SECONDS)
    engine.kill()

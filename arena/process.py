"""A player's process, with its replies timed on arrival and its stderr always drained."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Lock, Thread
from typing import IO

from entrant.base.errors import InputError
from entrant.base.limits import MAX_LINE_BYTES, MAX_SECONDS
from entrant.engines.core.clock import now
from entrant.protocol.channel import PeerError

STDERR_TAIL_BYTES = 4096
_UNREAD_LINES = 64  # a flood blocks the player, not our memory
_EXIT_SECONDS = 0.5


class PlayerProcess:
    """A Channel to a command, run in its own process group so that all of it can be ended."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise InputError(f"cannot run {command[0]}: {error.strerror}") from None
        self._lines: Queue[tuple[bytes, float]] = Queue(_UNREAD_LINES)
        self._stderr = b""
        self._stderr_lock = Lock()
        self._closed = False
        self._drain = Thread(target=self._read_stderr, args=[self._process.stderr], daemon=True)
        self._drain.start()
        Thread(target=self._read_stdout, args=[self._process.stdout], daemon=True).start()

    def take_stderr(self) -> str:
        """The end of what the player has written to stderr since the last call."""
        with self._stderr_lock:
            data, self._stderr = self._stderr, b""
        return data.decode(errors="replace")

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    def send(self, line: str) -> float:
        assert self._process.stdin is not None
        sent = now()
        try:
            self._process.stdin.write(line.encode(errors="replace") + b"\n")
            self._process.stdin.flush()
        except (OSError, ValueError):
            raise PeerError(self._describe_exit()) from None
        return sent

    def receive(self, until: float) -> tuple[str, float] | None:
        try:
            data, arrived = self._lines.get(timeout=min(max(until - now(), 0), MAX_SECONDS / 10))
        except Empty:
            return None
        if not data:
            raise PeerError(self._describe_exit())
        if len(data) > MAX_LINE_BYTES:
            raise PeerError(f"wrote a line of over {MAX_LINE_BYTES} bytes")
        return data.decode(errors="replace").lstrip("\ufeff"), arrived

    def close(self) -> None:
        """End the input, which asks the player to quit, then kill whatever is left of it."""
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        self.kill()
        self._closed = True
        self._process.wait()
        self._drain.join(_EXIT_SECONDS)

    def kill(self) -> None:
        """Safe from any thread. A wait for this player's reply then ends with PeerError."""
        if self._closed:  # its process id may belong to another by now
            return
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def _describe_exit(self) -> str:
        try:
            status = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its input or output"
        if status < 0:
            return f"was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def _read_stdout(self, stream: IO[bytes]) -> None:
        with stream:
            while not self._closed:
                line = stream.readline(MAX_LINE_BYTES + 1), now()
                while not self._closed:
                    with suppress(Full):
                        self._lines.put(line, timeout=_EXIT_SECONDS)
                        break
                if not line[0]:
                    return

    def _read_stderr(self, stream: IO[bytes]) -> None:
        with stream:
            while data := os.read(stream.fileno(), 1 << 16):
                with self._stderr_lock:
                    self._stderr = (self._stderr + data)[-STDERR_TAIL_BYTES:]

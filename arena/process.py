"""A player's process, with its replies timed on arrival and its stderr always drained."""

import math
import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import gettempdir
from threading import Event, Lock, Thread
from typing import IO, TYPE_CHECKING

from entrant.arena import process_tree
from entrant.arena.fallbacks import FallbackFile
from entrant.arena.programs import which
from entrant.base.errors import InputError
from entrant.base.limits import MAX_LINE_BYTES, MAX_SECONDS
from entrant.base.variables import SCRATCH_VARIABLE
from entrant.engines.core.clock import now
from entrant.protocol.channel import PeerError
from entrant.protocol.host.exiting import LONGEST_EXIT_SECONDS
from entrant.protocol.host.fallbacks import Fallback

if TYPE_CHECKING:
    from entrant.arena.sandbox import Sandbox

SHELL = ["cmd", "/s", "/c"] if sys.platform == "win32" else ["/bin/sh", "-c"]  # before a line
STDERR_TAIL_BYTES = 4096
FULL_LOG_BYTES = 16 << 20  # of a seat in a game
_QUIET_SECONDS = 0.02
_CHUNK_BYTES = 1 << 16
_UNREAD_CHUNKS = 16  # a flood of output then blocks the player, and does not fill our memory
_EXIT_SECONDS = 0.5
_STUCK_WRITE_SECONDS = 5.0
# A write waits longer for a player that is still starting, as a pipe holds only 4 KB on Windows.
_FIRST_READ_SECONDS = 65.0
_WATCH_SECONDS, _MEMORY_SECONDS, _CENSUS_SECONDS = 0.2, 0.02, 0.5

_running: set["PlayerProcess"] = set()
_shutting_down = Event()


def close_all() -> None:
    """Close every player of this process, from any thread, and let no other start."""
    _shutting_down.set()
    for process in list(_running):
        process.close()


def _for_windows(
    command: Sequence[str], folder: str | None, variables: Mapping[str, str] | None
) -> str:
    """Make a command line. By itself, Windows would look beside Python first, and find no .bat."""
    if len(command) == len(SHELL) + 1 and list(command[:-1]) == SHELL:
        return f'{" ".join(SHELL)} "{command[-1]}"'  # cmd knows no escaped quote
    program, *arguments = command
    if os.path.dirname(program):
        program = os.path.abspath(os.path.join(folder or "", program))
    found = which(program, (variables or {}).get("PATH"))
    return subprocess.list2cmdline([os.path.abspath(found) if found else program, *arguments])


class PlayerProcess:
    """A Channel to a command. Closing it ends the command's children too."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        folder: str | None = None,
        variables: Mapping[str, str] | None = None,
        memory_mb: int = 0,
        stderr_bytes: int = STDERR_TAIL_BYTES,
        binary: bool = False,
        fallbacks: FallbackFile | None = None,
        texts: Mapping[str, str] | None = None,
        sandbox: "Sandbox | None" = None,
    ) -> None:
        """Start a player's command.

        If ``memory_mb`` is not 0, the command and its children are ended when they use more. If
        ``binary``, output is received as it comes, and not by the line. ``fallbacks`` is for a
        caller that must know that file's name beforehand. Each of ``texts`` is written to a file,
        which the environment variable of that name points to. All these files are removed with the
        process.
        """
        self._binary = binary
        self.ours = False  # whether it is known to be our own engine or host
        self.has_written = False  # to either stream
        self.output_ended = False  # and all of it has been received
        self._mark = process_tree.new_mark()
        self.fallbacks = fallbacks or FallbackFile()
        self._scratch = os.path.join(gettempdir(), self._mark.lower().replace("_", "-"))
        self._sandboxed = sandbox is not None
        folder = folder if folder and os.path.isdir(folder) else None
        pipe, program = subprocess.PIPE, command[0]
        try:
            written = self._write(texts or {})
            inherited = {**os.environ, SCRATCH_VARIABLE: self._scratch}
            if sandbox:
                os.makedirs(self._scratch, 0o700, exist_ok=True)
                sandbox = sandbox._replace(
                    shown=[*sandbox.shown, *written.values()],
                    writable=[*sandbox.writable, self.fallbacks.path],
                )
                command = sandbox.command(command, folder or os.getcwd(), self._scratch)
                inherited = sandbox.variables()
            self._process = subprocess.Popen(
                _for_windows(command, folder, variables) if sys.platform == "win32" else command,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env={
                    **inherited,
                    **(variables or {}),
                    **written,
                    **self.fallbacks.variables,
                    self._mark: "1",
                },
                **process_tree.DETACHED,
            )
        except (OSError, InputError) as error:
            self.fallbacks.close()
            process_tree.remove([self._scratch])
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot run {program}: {cause}") from None
        process_tree.enclose(self._process.pid, self._mark)
        leftovers = self._scratch, self.fallbacks.path
        process_tree.tell_reaper(self._process.pid, self._mark, alive=True, leftovers=leftovers)
        self._chunks: SimpleQueue[tuple[list[bytes], float]] = SimpleQueue()
        self._lines: deque[bytes] = deque()
        self._arrived = 0.0
        self._stderr, self._stderr_bytes = bytearray(), stderr_bytes
        self.stderr_total = self._stderr_taken = 0  # bytes
        self._stderr_lock, self._closing = Lock(), Lock()
        self._closed = Event()
        self._writing_since = math.inf
        self.first_read_seconds = _FIRST_READ_SECONDS
        self._has_replied = False
        self._fault: str | None = None  # for which we ended it
        self._drain = Thread(target=self._read_stderr, args=[self._process.stderr], daemon=True)
        self._drain.start()
        Thread(target=self._read_stdout, args=[self._process.stdout], daemon=True).start()
        Thread(target=self._watch, args=[memory_mb], daemon=True).start()
        _running.add(self)
        if _shutting_down.is_set():
            self.close()

    def _write(self, texts: Mapping[str, str]) -> dict[str, str]:
        paths = {name: os.path.join(self._scratch, f"{name.lower()}.json") for name in texts}
        for name, text in texts.items():
            os.makedirs(self._scratch, 0o700, exist_ok=True)
            Path(paths[name]).write_text(text, encoding="utf-8")
        return paths

    def take_stderr(self) -> str:
        """Return the end of what the player has written to stderr since the last call."""
        with self._stderr_lock:
            data, self._stderr = self._stderr, bytearray()
            self._stderr_taken = self.stderr_total
        return data.decode(errors="replace")

    def take_log(self) -> str:
        """Return the new stderr, once it has all arrived, with a note if its start was cut off."""
        seen, until = -1, now() + _EXIT_SECONDS
        while seen != self.stderr_total and self._drain.is_alive() and now() < until:
            seen = self.stderr_total
            self._drain.join(_QUIET_SECONDS)
        with self._stderr_lock:
            cut = self.stderr_total - self._stderr_taken - len(self._stderr)
        note = f"[entrant: {cut} bytes are cut here; a log keeps the last {self._stderr_bytes}]\n"
        return note * bool(cut) + self.take_stderr()

    def take_fallbacks(self) -> list[Fallback]:
        """Return the failures that the player has reported since the last call."""
        return self.fallbacks.take()

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    @property
    def own_death(self) -> str | None:
        """Say how the process ended, if it has, and not because we ended it for a fault."""
        return None if self._fault or self.exit_status is None else self.how_it_ended()

    def resident_bytes(self) -> int:
        return process_tree.resident_bytes(process_tree.members(self._process.pid, self._mark))

    def send(self, line: str) -> float:
        return self.send_bytes(line.encode(errors="replace") + b"\n")

    def send_bytes(self, data: bytes) -> float:
        assert self._process.stdin is not None
        sent = self._writing_since = now()
        try:
            self._process.stdin.write(data)
            self._process.stdin.flush()
        except (OSError, ValueError):
            raise PeerError(self.how_it_ended()) from None
        finally:
            self._writing_since = math.inf
        return sent

    def receive(self, until: float) -> tuple[str, float] | None:
        received = self.receive_bytes(until)
        return received and (received[0].decode(errors="replace").lstrip("\ufeff"), received[1])

    def receive_bytes(self, until: float) -> tuple[bytes, float] | None:
        if not self._lines:
            try:
                wait = min(max(until - now(), 0), MAX_SECONDS / 10)
                lines, self._arrived = self._chunks.get(timeout=wait)
            except Empty:
                return None
            if not lines:
                # Put back, so that later reads also see the end of output.
                self._chunks.put((lines, self._arrived))
                self.output_ended = True
                raise PeerError(self.how_it_ended())
            self._lines.extend(lines)
        data = self._lines.popleft()
        if len(data) > MAX_LINE_BYTES:
            raise PeerError(f"wrote a line of over {MAX_LINE_BYTES} bytes")
        return data, self._arrived

    def interrupt(self) -> None:
        """Send SIGINT to the player, as Ctrl+C would. This does not work on Windows."""
        if not self._sandboxed:
            self._process.send_signal(signal.SIGINT)
            return
        import psutil

        with suppress(psutil.Error, ValueError):  # bubblewrap and its init pass no signal on
            (init,) = psutil.Process(self._process.pid).children()
            min(init.children(), key=psutil.Process.create_time).send_signal(signal.SIGINT)

    def end_input(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def exits_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self.exit_status is not None

    def close(self, *, at_once: bool = False) -> None:
        """End the player and its children.

        Unless ``at_once``, its input is closed first, which asks it to quit. Our own engine then
        gets the time that it allows a user's bot for exiting.
        """
        with self._closing:
            if self._closed.is_set():
                return
            if not at_once:
                self.end_input()
                ours = self.ours or self.fallbacks.greeted
                self.exits_within(LONGEST_EXIT_SECONDS if ours else _EXIT_SECONDS)
            self._kill()
            self.end_input()
            self._closed.set()
            self._process.wait()
            process_tree.remove([self._scratch])
            process_tree.tell_reaper(self._process.pid, self._mark, alive=False)
            self._drain.join(_EXIT_SECONDS)
            self.fallbacks.close()
            _running.discard(self)

    def _kill(self, fault: str | None = None) -> None:
        self._fault = self._fault or fault
        with suppress(OSError):
            self._process.kill()
        process_tree.end(self._process.pid, self._mark)

    def how_it_ended(self) -> str:
        self.exits_within(_EXIT_SECONDS)
        status = self.exit_status
        if self._fault or status is None:
            return self._fault or "closed its input or output"
        if status < 0:
            return f"was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def _watch(self, memory_mb: int) -> None:
        """End a player that would otherwise hold up the arena, or that takes too much memory."""
        processes, counted, exited = set(), -math.inf, math.inf
        while not self._closed.wait(_MEMORY_SECONDS if memory_mb else _WATCH_SECONDS):
            patience = _STUCK_WRITE_SECONDS if self._has_replied else self.first_read_seconds
            if now() > self._writing_since + patience:
                return self._kill("does not read its input")
            if self.exit_status is not None:
                exited = min(exited, now())
                if now() > exited + _EXIT_SECONDS:  # its children may be keeping the pipes open
                    return self._kill()
            if memory_mb and now() > counted + _CENSUS_SECONDS:
                processes, counted = process_tree.members(self._process.pid, self._mark), now()
            if memory_mb and (used := process_tree.resident_bytes(processes)) > memory_mb << 20:
                return self._kill(f"used {-(-used >> 20)} MB, over the limit of {memory_mb} MB")
        return None

    def _read_stdout(self, stream: IO[bytes]) -> None:
        rest = b""
        with stream:
            while not self._closed.is_set() and (data := os.read(stream.fileno(), _CHUNK_BYTES)):
                arrived, self.has_written, self._has_replied = now(), True, True
                *lines, rest = [data, b""] if self._binary else (rest + data).split(b"\n")
                if len(rest) > MAX_LINE_BYTES:
                    lines, rest = [*lines, rest], b""
                if lines:
                    self._chunks.put((lines, arrived))
                while self._chunks.qsize() > _UNREAD_CHUNKS and not self._closed.is_set():
                    time.sleep(0.005)
        if rest:
            self._chunks.put(([rest], now()))
        self._chunks.put(([], now()))

    def _read_stderr(self, stream: IO[bytes]) -> None:
        with stream:
            while data := os.read(stream.fileno(), _CHUNK_BYTES):
                with self._stderr_lock:
                    self.has_written = True
                    self._stderr += data
                    self.stderr_total += len(data)
                    del self._stderr[: -self._stderr_bytes]

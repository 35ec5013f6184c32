"""An engine's standard streams and its log."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from entrant.base.errors import InputError, printable
from entrant.base.limits import MAX_LINE_BYTES
from entrant.engines.core.clock import now
from entrant.protocol.host import head_start

WARNING_PREFIX = "entrant: warning: "
INTERRUPT_LINE = "\x03"  # Ctrl+C, where a signal cannot travel
_FLUSH_SECONDS = 0.2
_MAX_UNREAD_WARNINGS = 1000


class Stdio:
    """Takes stdin and stdout for the protocol alone.

    From then on anything else that prints, C libraries and child processes included, reaches
    stderr, and anything else that reads finds no input.
    """

    # Whether stderr goes where the replies go; Windows claims that for any two pipes.
    shares_stderr = False

    def __init__(self) -> None:
        self.is_terminal = os.isatty(0)
        self.shares_stderr = os.path.sameopenfile(1, 2)
        self.on_line: Callable[[str], None] = lambda line: None  # hears the input, as it is read
        self.preface: Callable[[list[str]], list[str]] = lambda lines: []  # goes before a reply
        self._input = head_start.reader or os.fdopen(os.dup(0), "rb")
        self._sent_early = head_start.sent
        self._output = os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)
        if hasattr(os, "register_at_fork"):
            pipes = self._input.fileno(), self._output.fileno()
            os.register_at_fork(after_in_child=lambda: self._let_go(pipes))

    def _let_go(self, pipes: tuple[int, int]) -> None:
        """Close the manager's pipes in a forked worker, which must not hold them open."""
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in pipes:
            os.dup2(nothing, descriptor, inheritable=False)
        os.close(nothing)

    def lines(self) -> Iterator[str | None]:
        """Yield the input's lines, stripped, and None for a line that is too long."""
        while data := self._input.readline(MAX_LINE_BYTES + 1):
            if len(data) <= MAX_LINE_BYTES:
                line = data.decode(errors="replace").lstrip("\ufeff").strip()
                self.on_line(line)
                yield line
                continue
            while data and not data.endswith(b"\n"):
                data = self._input.readline(MAX_LINE_BYTES)
            yield None

    def write(self, lines: list[str]) -> None:
        if lines and self._sent_early:
            early, self._sent_early = self._sent_early, []
            lines = [] if lines == early else lines
        lines = lines and [*self.preface(lines), *lines]
        self.write_bytes("".join(line + "\n" for line in lines).encode(errors="replace"))

    def chunks(self) -> Iterator[bytes]:
        return iter(lambda: self._input.read1(MAX_LINE_BYTES // 16), b"")

    def write_bytes(self, data: bytes) -> None:
        self._output.write(data)
        self._output.flush()


class Log:
    """Warnings go to stderr; with a path, they and all traffic are appended to that file too."""

    def __init__(self, path: str | None) -> None:
        try:
            self._file = open(path, "ab", buffering=0) if path else None  # noqa: SIM115
        except OSError as error:
            raise InputError(f"{path}: cannot write the log: {error.strerror}") from None
        self._start = now()
        self.divert: Callable[[str], None] | None = None  # takes the warnings in stderr's place
        self.on_close: Callable[[], None] = lambda: None
        # A thread writes the warnings, since a stderr that nobody reads would block the engine.
        self._warnings: SimpleQueue[str | None] = SimpleQueue()
        self._writer = Thread(target=self._write_warnings, daemon=True)
        self._writer.start()

    def tap(self, lines: Iterator[str | None]) -> Iterator[str | None]:
        for line in lines:
            self.note("<", line or "")
            yield line

    def note(self, mark: str, text: str) -> None:
        if self._file:
            with suppress(OSError):  # a full disk must not cost the game
                self._file.write(
                    f"{now() - self._start:9.3f} {mark} {text}\n".encode(errors="replace")
                )

    def warn(self, text: str) -> None:
        self.note("!", text)
        self._put(WARNING_PREFIX + text, _MAX_UNREAD_WARNINGS)

    def tell(self, text: str) -> None:
        """Write news, or the reason for stopping, to stderr and the log."""
        self.note("!", text)
        self._put(f"entrant: {printable(text)}", _MAX_UNREAD_WARNINGS + 1)

    def _put(self, text: str, room: int) -> None:
        if self.divert:
            self.divert(text)
        elif self._warnings.qsize() < room:
            self._warnings.put(text)

    def close(self) -> None:
        self._warnings.put(None)
        self._writer.join(_FLUSH_SECONDS)
        self.on_close()

    def _write_warnings(self) -> None:
        while (text := self._warnings.get()) is not None:
            with suppress(OSError):
                os.write(2, f"{text}\n".encode(errors="replace"))

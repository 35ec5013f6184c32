"""Keeps a bot's printing and the engine's warnings from upsetting a GUI.

Piskvork joins stderr to stdout, where a stray line is an error or even a move. Yixin-Board never
reads stderr, and one byte there freezes its window. Under both, that text becomes ``DEBUG`` and
``MESSAGE`` lines. Under any other manager it goes to stderr.
"""

import atexit
import os
import re
from collections import deque
from contextlib import suppress
from threading import RLock, Thread
from typing import TYPE_CHECKING

from entrant.base.errors import printable
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.protocol.host.fallbacks import FALLBACKS_VARIABLE
from entrant.protocol.host.streams import Log, Stdio

if TYPE_CHECKING:
    from entrant.protocol.host.capture import Capture

# Both GUIs read lines into buffers of a fixed size, and slow down under a flood.
LINE_BYTES, MAX_LINES, MAX_SHOWN_BYTES = 200, 200, 16_000
MAX_HELD_BYTES = 1 << 20
GREETING_SECONDS = 0.1  # for which an engine that cannot start waits to learn who started it
_CAUSE = re.compile(r"(?:DEBUG|MESSAGE) (entrant: (?!warning: ).*)")
_YIXIN = re.compile(r"yx(?!stop)|start\s+[0-9]+[\s,]+[0-9]", re.IGNORECASE)


def guard_printing(stdio: Stdio, log: Log, config: BotConfig) -> None:
    """Keep stderr from reaching the manager as it is, unless a person or our arena reads it."""
    if not (os.isatty(2) or config.for_client or FALLBACKS_VARIABLE in os.environ):
        PrintingGuard(stdio, log, may_print=is_class_spec(config.bot) or bool(config.model))


class PrintingGuard:
    """Holds back what a bot prints as it loads, until the first commands show the manager."""

    def __init__(self, stdio: Stdio, log: Log, *, may_print: bool) -> None:
        self._stdio, self._log = stdio, log
        self._lock = RLock()
        self._warnings: deque[str] = deque(maxlen=MAX_LINES)
        self._in_gui = self._known = self._has_replied = False
        self._capture: Capture | None = None
        if may_print:
            from entrant.protocol.host import capture

            with suppress(OSError):  # with no room for a file, it is still better to play
                self._capture = capture.Capture()
                self._capture.start()
        if stdio.shares_stderr:
            self._enter_gui()
        stdio.on_line, stdio.preface, log.on_close = self._hear, self._preface, self._close
        atexit.register(self._close)

    def _hear(self, line: str) -> None:
        with self._lock:
            if not self._in_gui and _YIXIN.match(line):
                self._enter_gui()
            elif not self._known and line and not line.lower().startswith("info"):
                self._leave_to_stderr()

    def _enter_gui(self) -> None:
        self._in_gui = self._known = True
        self._log.divert = self._warn
        if self._capture:
            self._capture.start()

    def _leave_to_stderr(self) -> None:
        self._known = True
        if self._capture:
            self._capture.stop()
        self._pass_on()

    def _pass_on(self) -> None:
        if self._capture and (held := self._capture.take(MAX_HELD_BYTES)[0]):
            with suppress(OSError):
                os.write(2, held)

    def _warn(self, text: str) -> None:
        first, *rest = _short_lines(text.encode(errors="replace")) or [""]
        self._warnings.extend([f"MESSAGE {first}", *(f"MESSAGE | {line}" for line in rest)])

    def _preface(self, reply: list[str]) -> list[str]:
        """Return the held messages that may go before a reply.

        None may go before the reply to ABOUT or START, since some managers take the first line for
        the answer.
        """
        self._has_replied = True
        return [] if reply[0].startswith(("OK", "name=")) else self._due()

    def _due(self) -> list[str]:
        with self._lock:
            if not self._in_gui:
                if self._known:
                    self._pass_on()
                return []
            text, skipped = self._capture.take(MAX_SHOWN_BYTES) if self._capture else (b"", 0)
            printed = _short_lines(text)
            lines = [f"DEBUG {line}" for line in printed[-MAX_LINES:]]
            if skipped or len(printed) > MAX_LINES:
                lines.insert(0, "DEBUG (the bot printed more than this, which is left out)")
            for line in lines:
                self._log.note(">", line)
            while self._warnings:
                lines.append(self._warnings.popleft())
            return lines

    def _hear_the_greeting(self) -> None:
        with suppress(OSError):
            for _ in self._stdio.lines():
                if self._known:
                    return

    def _close(self) -> None:
        if self._capture and not self._known:
            listener = Thread(target=self._hear_the_greeting, daemon=True)
            with suppress(RuntimeError):  # some Pythons start no thread as they exit
                listener.start()
                listener.join(GREETING_SECONDS)
        with self._lock:
            if not self._known:
                self._leave_to_stderr()
            if not (lines := self._due()):
                return
            if not self._has_replied:  # the engine may have failed to start
                lines = [f"ERROR {why[1]}" if (why := _CAUSE.match(x)) else x for x in lines]
            with suppress(OSError, ValueError):
                self._stdio.write_bytes("".join(f"{line}\n" for line in lines).encode())


def _short_lines(text: bytes) -> list[str]:
    lines = [line.expandtabs().rstrip() for line in text.splitlines()]
    return [
        printable(line[start : start + LINE_BYTES].decode(errors="replace"))
        for line in lines
        for start in range(0, len(line), LINE_BYTES)
    ]

"""The arena's end of an engine's reports of fallbacks."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from threading import Lock

from entrant.base.errors import RunError
from entrant.protocol.host.fallbacks import (
    FALLBACKS_VARIABLE,
    GREETING,
    HOOKS,
    MAX_DETAILED,
    Fallback,
)
from entrant.protocol.host.streams import WARNING_PREFIX

MAX_READ_BYTES = 32 << 20  # at a time
_FAULTS, _OVERRUN = ("the bot failed", "the bot's choice is refused"), "the bot overran"


class FallbackFile:
    """The temporary file to which one player's process appends its failures.

    A sandbox must give the player ``variables``, and let it write to ``path`` under that name.
    """

    def __init__(self) -> None:
        try:
            descriptor, self.path = tempfile.mkstemp(".jsonl", "entrant-fallbacks-")
        except OSError as error:
            raise RunError(f"cannot make a temporary file: {error.strerror}") from None
        self.variables = {FALLBACKS_VARIABLE: self.path}
        self.greeted = False  # as of the last ``take``: whether the player reports at all
        self._file = open(descriptor, "r+b", buffering=0)  # noqa: SIM115
        self._unread = b""
        self._lock = Lock()

    def take(self) -> list[Fallback]:
        """Return the failures since the last call."""
        with self._lock:
            self._read()
            *lines, self._unread = self._unread.split(b"\n")
        found = []
        for line in lines:
            self.greeted |= line == GREETING.rstrip()
            with suppress(ValueError, RecursionError):
                found.append(Fallback.read(json.loads(line)))
        return found

    def empty(self) -> None:
        """Truncate the file, but keep its reports for ``take``. The player must be idle."""
        with self._lock, suppress(OSError):
            self._read()
            if not self._file.closed and self._file.tell() > len(GREETING):
                self._file.truncate(0)
                self._file.seek(0)

    def close(self) -> None:
        """Remove the file. ``take`` still gives what it held."""
        with self._lock, suppress(OSError):
            self._read()
            self._file.close()
            os.unlink(self.path)

    def _read(self) -> None:
        if not self._file.closed:
            waiting = os.fstat(self._file.fileno()).st_size - self._file.tell()
            if (size := min(waiting, MAX_READ_BYTES - len(self._unread))) > 0:
                self._unread += self._file.read(size)


def moves_in(failures: Iterable[Fallback]) -> int:
    """Count the moves that the engine made for the bot."""
    return sum(failure.cause not in HOOKS for failure in failures)


def within_caps(failures: Iterable[Fallback]) -> list[Fallback]:
    """Keep the position and the traceback of only the first few of each cause."""
    seen, kept = Counter[str](), []
    for failure in failures:
        seen[failure.cause] += 1
        kept.append(failure if seen[failure.cause] <= MAX_DETAILED else failure.brief())
    return kept


def warns_of_fault(stderr: str) -> bool:
    """Tell whether an engine that sends no reports says that its bot raised or moved illegally."""
    return any(WARNING_PREFIX + warning in stderr for warning in _FAULTS)


def warns_of_fallback(stderr: str) -> bool:
    """Tell whether an engine's stderr shows a fault, as ``warns_of_fault`` does, or an overrun."""
    return warns_of_fault(stderr) or WARNING_PREFIX + _OVERRUN in stderr


def account_of(failure: Fallback) -> str:
    """Say what happened and when, in words that follow the player's name."""
    return failure.summary() + ("" if failure.cause in HOOKS else f" (move {failure.move})")


def stop_for(failure: Fallback, name: str, consequence: str) -> RunError:
    """Make the error that ends a run which would learn from fallbacks. It has the traceback."""
    error = RunError(f"{name} {account_of(failure)}; {consequence}")
    if failure.traceback:
        error.add_note(failure.traceback)
    return error

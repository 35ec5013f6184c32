"""Fallbacks as data: how an engine tells the arena that it had to stand in for its bot.

The arena makes an empty file and names it in the variable ``ENTRANT_FALLBACKS``. The engine appends
a line of JSON for each failure, before it sends the reply that the failure concerns. Whatever
starts a player in a sandbox must pass on that variable, and let the player append to that file.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import local
from typing import Any, NamedTuple

from entrant.base import formats
from entrant.base.errors import printable
from entrant.protocol.host.head_start import FALLBACKS_VARIABLE as FALLBACKS_VARIABLE

# The first line, which says that the engine reports.
GREETING = b'{"format": "entrant-fallbacks", "version": %d}\n' % formats.FALLBACKS.version

RAISED, OVERRAN, ILLEGAL = "raised", "overran", "illegal"
STOPPED = "stopped"  # it was told to stop before its time was up, and did not answer
NEW_GAME, GAME_OVER = HOOKS = "new_game", "game_over"  # it raised or overran, which costs no move
CAUSES = (RAISED, OVERRAN, ILLEGAL, STOPPED, *HOOKS)

MAX_DETAILED = 10  # failures of each cause, for a seat and game, that keep position and traceback
MAX_MESSAGE_CHARS = 300
MAX_TRACEBACK_CHARS = 8000
MAX_POSITION_CHARS = 500_000


class Fallback(NamedTuple):
    """One failure of a bot."""

    cause: str
    move: int  # as the game numbers its moves or turns; 0 for a hook
    message: str  # one line, such as the exception's type and text
    position: str = ""  # what the bot was asked about, as text
    traceback: str = ""  # for a bot that overran, where it was at the time

    @classmethod
    def read(cls, fields: Any) -> "Fallback":
        """Take a report from another process, within the caps. Raises ValueError if it is none."""
        match fields:
            case {"cause": str(cause), "move": int(move), "message": str(message)} if (
                cause in CAUSES and 0 <= move < 2**31
            ):
                texts = (str(fields.get(key, "")) for key in ("position", "traceback"))
                return cls(cause, move, message, *texts).capped()
        raise ValueError("not the report of a fallback")

    def capped(self) -> "Fallback":
        """Cut the texts to their caps. A position is whole or absent."""
        trace, half = self.traceback, MAX_TRACEBACK_CHARS // 2
        if len(trace) > MAX_TRACEBACK_CHARS:
            trace = f"{trace[: half - 7]}\n[...]\n{trace[-half:]}"
        return self._replace(
            message=printable(" ".join(self.message[:MAX_MESSAGE_CHARS].split())),
            position=_encodable(self.position) if len(self.position) <= MAX_POSITION_CHARS else "",
            traceback=_encodable(trace),
        )

    def brief(self) -> "Fallback":
        return self._replace(position="", traceback="")

    def summary(self) -> str:
        """Say what happened, in words that follow the player's name."""
        if self.cause in HOOKS:
            return f"failed in {self.cause}: {self.message}"
        verb = {RAISED: "raised ", ILLEGAL: "gave an illegal answer: "}.get(self.cause, "")
        return verb + self.message

    @property
    def late(self) -> bool:
        """Whether the bot only lacked time for a move."""
        return self.cause in (OVERRAN, STOPPED)


Report = Callable[[Fallback], None]
Place = Callable[[], tuple[int, str]]  # gives a decision's move number and position, if it fails


class _Thread(local):
    listener: Report | None = None


_thread = _Thread()


@contextmanager
def reporting_to(listener: Report) -> Iterator[None]:
    """Send this thread's reports of fallbacks to ``listener``, and not to the file."""
    earlier, _thread.listener = _thread.listener, listener
    try:
        yield
    finally:
        _thread.listener = earlier


def reporter() -> Report:
    """Return where failures go at present."""
    return _thread.listener or _file_reporter()


@cache
def _file_reporter() -> Report:
    """Make the function that appends a fallback to the arena's file, if there is one.

    The file is opened in advance, since a failing bot may have used up all file descriptors.
    """
    flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
    try:
        file = os.open(os.environ[FALLBACKS_VARIABLE], flags)
        os.write(file, GREETING)
    except (KeyError, OSError):
        return lambda fallback: None

    def report(fallback: Fallback) -> None:
        with suppress(OSError):  # a full disk must not cost the game
            os.write(file, json.dumps(fallback._asdict()).encode() + b"\n")

    return report


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()

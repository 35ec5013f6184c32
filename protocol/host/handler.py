"""The contract between the engine loop and a game's protocol."""

import math
from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any, Protocol

from entrant.base.errors import InputError, quote
from entrant.engines.core.clock import Deadline, now

Warn = Callable[[str], None]
Emit = Callable[[str], None]


class Request:
    """A line of input, or a frame of many. The loop cuts ``deadline`` to cancel its work."""

    def __init__(self, line: str, *, too_long: bool = False) -> None:
        self.line = line
        self.too_long = too_long
        self.frame: Any = None  # what the handler read, if it takes frames
        # For work that is always brief: nothing more is read until it is answered. The end of
        # input then cuts none of it short, so a piped game gets the same replies as a live one.
        self.brief = False
        self.arrived = now()
        self.deadline = Deadline()
        self.search_due = -math.inf  # when its search would end by the clock, if it has one
        self._endless = False
        self._last_moment = math.inf

    def begin_search(self, due: float, *, limited: bool) -> None:
        """Note a search that ends at ``due``. Unless ``limited``, nothing ends it but a cancel."""
        self.search_due, self._endless = due, not limited
        self.deadline.cut(due if limited else self._last_moment)

    def cut_if_endless(self, end: float) -> None:
        """Cut a search that has no limit, whether it has begun or is yet to."""
        self._last_moment = end
        if self._endless:
            self.deadline.cut(end)


def line_requests(lines: Iterator[str | None]) -> Iterator[Request]:
    """Make a request of each line."""
    return (Request(line or "", too_long=line is None) for line in lines)


class Urgency(Enum):
    """What a line does on arrival, ahead of its turn."""

    NONE = 0
    STOP = 1  # ends the searches asked for so far
    QUIT = 2  # counts as the end of input


class Handler(Protocol):
    """A protocol's serving end. It does no I/O: it is given lines and returns lines.

    A subclass needs only ``handle``, if it has no greeting and each line is an ordinary request.
    """

    def greeting(self) -> list[str]:
        return []

    def preset(self, name: str, text: str) -> None:
        """Set one of the protocol's options before any request, or raise InputError."""
        raise InputError(f"this game's protocol has no options, so none named {quote(name)}")

    def requests(self, lines: Iterator[str | None]) -> Iterator[Request]:
        """Group the input's lines into requests.

        Runs on the reading thread. None is a line that is too long.

        An InputError ends the engine, once the earlier requests are answered.
        """
        return line_requests(lines)

    def urgency(self, line: str) -> Urgency:
        """Say how urgent a line is.

        This runs on the reading thread, so it must not touch the game.
        """
        return Urgency.NONE

    def handle(self, request: Request, emit: Emit) -> list[str]:
        """Answer a request. Lines that should not wait for the whole reply go to ``emit``."""

    def idle(self) -> None:
        """Use a moment in which no request is waiting. This must return at once."""
        return

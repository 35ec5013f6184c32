"""The contract between the engine loop and a game's protocol."""

from collections.abc import Callable
from enum import Enum
from typing import Protocol

from entrant.engines.core.clock import Deadline, now

Warn = Callable[[str], None]
Emit = Callable[[str], None]


class Request:
    """One line of input. The loop cuts ``deadline`` to cancel the work that the line starts."""

    def __init__(self, line: str, *, too_long: bool = False) -> None:
        self.line = line
        self.too_long = too_long
        self.arrived = now()
        self.deadline = Deadline()


class Urgency(Enum):
    """What a line does on arrival, ahead of its turn."""

    NONE = 0
    STOP = 1  # ends the searches asked for so far
    QUIT = 2  # counts as the end of input


class Handler(Protocol):
    """A protocol's serving end. It does no I/O: it is given lines and returns lines."""

    def greeting(self) -> list[str]: ...

    def urgency(self, line: str) -> Urgency:
        """Called on the reading thread, so it must not touch the game."""

    def handle(self, request: Request, emit: Emit) -> list[str]:
        """The reply. Lines that should not wait for the rest go to ``emit``."""

    def idle(self) -> None:
        """No request is waiting. Must return at once."""

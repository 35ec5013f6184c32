"""The driving end's view of an engine: lines out, timed lines back."""

from typing import Protocol


class PeerError(Exception):
    """The engine died, kept silent or broke its protocol. The message completes "NAME ..."."""


class Channel(Protocol):
    def send(self, line: str) -> float:
        """Send a line, and return when it left, on the clock of ``now``."""

    def receive(self, until: float) -> tuple[str, float] | None:
        """The next line and when it arrived; None if there is none by ``until``."""

"""The driving end's view of an engine: lines out, timed lines back."""

from typing import Protocol


class PeerError(Exception):
    """The engine died, kept silent or broke its protocol. The message completes "NAME ..."."""


class Channel(Protocol):
    def send(self, line: str) -> float:
        """Send a line, and return when it left, on the clock of ``now``."""

    def receive(self, until: float) -> tuple[str, float] | None:
        """Return the next line and when it arrived; None if there is none by ``until``."""


class RefusedError(PeerError):
    """The engine answered with its protocol's own error, and can still be used."""


class LateError(PeerError):
    """The engine gave no reply in time."""


class Asker:
    """Drives a protocol of one line a turn.

    Asking and hearing are separate calls, so that all the players can think at once.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._asked = 0.0

    def ask(self, frame: str) -> None:
        self._asked = self._channel.send(frame)

    def hear(self, allowance: float) -> tuple[str, float]:
        """Return the next line, and how long it took."""
        received = self._channel.receive(self._asked + allowance)
        if received is None or received[1] > self._asked + allowance:
            raise LateError(f"gave no reply within {allowance:g} s")
        return received[0], max(received[1] - self._asked, 0.0)

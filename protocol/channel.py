"""The driving end's view of an engine: lines out, timed lines back."""

from typing import Protocol


class PeerError(Exception):
    """The engine died, kept silent or broke its protocol. The message completes "NAME ..."."""


class Channel(Protocol):
    def send(self, line: str) -> float:
        """Send a line, and return when it left, on the clock of ``now``."""

    def receive(self, until: float) -> tuple[str, float] | None:
        """The next line and when it arrived; None if there is none by ``until``."""


class RefusedError(PeerError):
    """It answered with its protocol's own error, and can go on."""


class LateError(PeerError):
    """It gave no reply in time."""


class Asker:
    """For protocols of one line a turn. Asking and hearing are apart, so all think at once."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._asked = 0.0

    def ask(self, frame: str) -> None:
        self._asked = self._channel.send(frame)

    def hear(self, allowance: float) -> tuple[str, float]:
        """The next line, and how long it took."""
        received = self._channel.receive(self._asked + allowance)
        if received is None or received[1] > self._asked + allowance:
            raise LateError(f"gave no reply within {allowance:g} s")
        return received[0], max(received[1] - self._asked, 0.0)

"""The referee's end of the Halite III protocol."""

from entrant.protocol.channel import Channel, PeerError

NAME_CHARS = 30


class HaliteClient:
    """Asking and hearing are apart, so that all players think at once."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._asked = 0.0

    def ask(self, frame: str) -> None:
        self._asked = self._channel.send(frame)

    def hear(self, allowance: float) -> tuple[str, float]:
        """The next line, and how long it took."""
        received = self._channel.receive(self._asked + allowance)
        if received is None or received[1] > self._asked + allowance:
            raise PeerError(f"gave no reply within {allowance:g} s")
        return received[0], max(received[1] - self._asked, 0.0)

    def hear_name(self, allowance: float) -> str:
        return self.hear(allowance)[0][:NAME_CHARS].replace("\r", "")

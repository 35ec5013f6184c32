"""The referee's end of the Halite III protocol."""

from entrant.protocol.channel import Asker

NAME_BYTES = 30


class HaliteClient(Asker):
    def hear_name(self, allowance: float) -> str:
        return (
            self.hear(allowance)[0].encode()[:NAME_BYTES].decode(errors="ignore").replace("\r", "")
        )

"""The referee's end of the Halite III protocol."""

from entrant.protocol.channel import Asker

NAME_CHARS = 30


class HaliteClient(Asker):
    def hear_name(self, allowance: float) -> str:
        return self.hear(allowance)[0][:NAME_CHARS].replace("\r", "")

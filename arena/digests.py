"""A set of digests whose memory is fixed in advance."""

from array import array


class Digests:
    """Open addressing on 32-bit fingerprints. A new digest is mistaken for an old one in about
    one case in a billion."""

    def __init__(self, most: int) -> None:
        self._slots = array("I", [0]) * (most + most // 2 + 2)

    def add(self, digest: int) -> bool:
        """Whether it is new. Its 64 bits must be evenly spread."""
        slot, fingerprint = (digest >> 32) % len(self._slots), digest & 0xFFFFFFFF or 1
        while self._slots[slot] not in (0, fingerprint):
            slot = (slot + 1) % len(self._slots)
        new, self._slots[slot] = not self._slots[slot], fingerprint
        return new

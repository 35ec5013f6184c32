"""A set of digests whose memory is fixed in advance."""

from array import array


class Digests:
    """Remembers which digests it has seen, in a fixed amount of memory.

    Open addressing on 32-bit fingerprints. A new digest is mistaken for an old one in about one
    case in a billion.
    """

    def __init__(self, most: int) -> None:
        self._slots = array("I", [0]) * (most + most // 2 + 2)
        self._full: list[array[int]] = []  # a fingerprint cannot be moved to a larger table
        self._count, self._most = 0, most

    def reserve(self, most: int) -> None:
        """Make room for so many in all."""
        if most > self._most:
            room = max(most - self._count, self._count)
            self._full.append(self._slots)
            self._slots, self._most = array("I", [0]) * (room + room // 2 + 2), self._count + room

    def add(self, digest: int) -> bool:
        """Add a digest, and tell whether it is new. Its 64 bits must be evenly spread."""
        fingerprint = digest & 0xFFFFFFFF or 1
        for slots in *self._full, self._slots:
            slot = (digest >> 32) % len(slots)
            while slots[slot]:
                if slots[slot] == fingerprint:
                    return False
                slot = (slot + 1) % len(slots)
        self._slots[slot] = fingerprint
        self._count += 1
        return True

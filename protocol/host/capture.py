"""Collects what a process prints, for managers under which stderr is not safe."""

import mmap
import os
import tempfile

_MAX_KEPT_BYTES = 1 << 20  # after so much the file is emptied


class Capture:
    """Points descriptors 1 and 2 at a nameless file.

    A pipe would need a thread to empty it, and compiled code that prints while it holds the
    interpreter's lock would then wait for ever.
    """

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._stderr = os.dup(2)
        self._taken = 0

    def start(self) -> None:
        self._point_at(self._file.fileno())

    def stop(self) -> None:
        """Give stderr back. A child process that has started meanwhile still writes to the file."""
        self._point_at(self._stderr)

    def _point_at(self, descriptor: int) -> None:
        os.dup2(descriptor, 1)
        os.dup2(descriptor, 2)

    def take(self, most: int) -> tuple[bytes, int]:
        """Return the last ``most`` bytes of what is new, and how many before them are left out."""
        descriptor = self._file.fileno()
        size = os.fstat(descriptor).st_size
        if size <= self._taken:
            return b"", 0
        start = max(self._taken, size - most)
        with mmap.mmap(descriptor, size, access=mmap.ACCESS_READ) as view:
            self._file.seek(0, os.SEEK_END)  # on Windows, mapping rewinds the writers' offset
            text, skipped = view[start:], start - self._taken
        self._taken = size
        if size > _MAX_KEPT_BYTES:
            self._taken = self._file.seek(0)
            self._file.truncate(0)
        return text, skipped

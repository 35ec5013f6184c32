"""An append-only file of JSON lines: a header, then an object for each finished piece of work."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from entrant.base import formats
from entrant.base.errors import InputError, naming
from entrant.base.files import make_folder, write_atomically
from entrant.base.limits import MAX_LINE_BYTES
from entrant.base.unread import warn
from entrant.engines.core.clock import now

SYNC_SECONDS = 0.05  # lines that come faster reach the disk together
_TOO_LONG = f"is longer than the limit of {MAX_LINE_BYTES >> 20} MB"

Line = dict[str, Any]


@dataclass
class Bookmark:
    """How far a reader has come: to the end of the last whole object."""

    offset: int = 0
    number: int = 0  # of that line
    data: bytes = b""  # that line, by which the file is known again


class Journal:
    """Reads and appends the lines of a journal.

    A last line that was torn by a crash is passed over, and dropped at the next append.
    """

    def __init__(self, folder: Path, kind: str) -> None:
        self.path = folder / "journal.jsonl"
        self._format = f"entrant-{kind}-journal"
        self._file: BinaryIO | None = None
        self._synced = -math.inf

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder against other runs. The lock ends with the process, however that ends."""
        folder = self.path.parent
        make_folder(folder)
        try:
            lock = FileLock(folder / "journal.lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"{folder}: another run is writing to it") from None
        with lock:
            try:
                yield
            finally:
                if self._file:
                    self._file.close()
                    self._file = None

    def begin(self, header: Line) -> None:
        text = json.dumps({"format": self._format, "version": formats.JOURNAL.version, **header})
        write_atomically(self.path, self._line(text))

    def _line(self, text: str) -> bytes:
        """Encode a line for the journal, and refuse one that is too long to be read back."""
        if len(text) >= MAX_LINE_BYTES:
            raise InputError(f"{self.path}: a line to be written {_TOO_LONG}")
        return text.encode() + b"\n"

    def header(self, bookmark: Bookmark | None = None) -> Line:
        _, header = next(self._lines(bookmark or Bookmark()), (0, {}))
        if header.pop("format", None) != self._format:
            raise InputError(f"{self.path}: not a journal of the format {self._format}")
        with naming(str(self.path)):
            header = formats.JOURNAL.upgrade(header)
        del header["version"]
        return header

    def entries(self, bookmark: Bookmark | None = None) -> Iterator[tuple[int, Line]]:
        """Yield each object with its line number, from the header or the bookmark onwards.

        The bookmark advances as the lines are read.
        """
        bookmark = bookmark or Bookmark()
        lines = self._lines(bookmark)
        if not bookmark.offset:
            next(lines, None)
        return lines

    def append(self, entry: Line) -> None:
        data = self._line(json.dumps(entry, separators=(",", ":")))
        try:
            file = self._file = self._file or self._open_at_the_end()
            while data:
                data = data[file.write(data) :]
            if now() > self._synced + SYNC_SECONDS:
                os.fsync(file.fileno())
                self._synced = now()
        except OSError as error:
            raise InputError(f"{self.path}: cannot write: {error.strerror}") from None

    def _open_at_the_end(self) -> BinaryIO:
        end = Bookmark()
        for _ in self._lines(end):
            pass
        file = open(self.path, "r+b", buffering=0)  # noqa: SIM115
        file.truncate(end.offset)
        file.seek(end.offset - 1)
        if file.read(1) != b"\n":
            file.write(b"\n")
        return file

    def _lines(self, bookmark: Bookmark) -> Iterator[tuple[int, Line]]:
        damaged = 0
        try:
            with open(self.path, "rb") as file:
                file.seek(bookmark.offset - len(bookmark.data))
                if file.read(len(bookmark.data)) != bookmark.data:
                    raise InputError(f"{self.path}: has been replaced while it was being read")
                first = bookmark.number + (bookmark.data[-1:] in b"\n")
                lines = iter(lambda: file.readline(MAX_LINE_BYTES), b"")
                for number, data in enumerate(lines, first):
                    if not data.strip(b" \t\r\n\0\x1a"):
                        continue
                    if damaged:
                        raise InputError(f"{self.path}: line {damaged} is damaged; remove it")
                    if (line := _parse(data)) is None:
                        if not data.endswith(b"\n"):
                            if len(data) < MAX_LINE_BYTES:
                                return  # the rest of it may be on its way
                            raise InputError(f"{self.path}: line {number} {_TOO_LONG}")
                        damaged = number
                    else:
                        bookmark.offset, bookmark.number, bookmark.data = file.tell(), number, data
                        yield number, line
            if damaged:
                warn(f"{self.path}: line {damaged}, the last, is damaged and does not count")
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None


def _parse(data: bytes) -> Line | None:
    try:
        line = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return line if isinstance(line, dict) else None

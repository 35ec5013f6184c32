"""A hash table in a file, so that a long analysis can go on another day.

The file has one line, ``entrant-hash VERSION GAME ENTRIES CRC32``, and then the entries.
"""

import re
import zlib
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from entrant.base import formats
from entrant.base.errors import InputError, naming, quote
from entrant.base.files import write_atomically
from entrant.engines.core.transposition import ENTRY_BYTES, TranspositionTable

_MARK = "entrant-hash"
_MAX_HEADER_BYTES = 200
_CHUNK_BYTES = ENTRY_BYTES << 16


def save_table(table: TranspositionTable, game: str, path: str) -> int:
    """Write the table's entries, and return their number."""
    entries = table.entries()
    count = len(entries) // ENTRY_BYTES
    header = f"{_MARK} {formats.HASH_TABLE.version} {game} {count} {zlib.crc32(entries)}\n"
    write_atomically(path, header.encode() + entries)
    return count


def load_table(table: TranspositionTable, game: str, path: str, moves: int) -> int:
    """Add a file's entries to a table of any size, and return their number.

    The game's moves are numbers below ``moves``. A file that is refused changes nothing.
    """
    try:
        with naming(path), open(path, "rb") as file:
            count, checksum = _read_header(file, game)
            start, size, found = file.tell(), 0, 0
            for chunk in _chunks(file):
                size, found = size + len(chunk), zlib.crc32(chunk, found)
            if size < count * ENTRY_BYTES:
                raise InputError("the hash file is damaged: it is cut short")
            if (size, found) != (count * ENTRY_BYTES, checksum):
                raise InputError("the hash file is damaged: its checksum is wrong")
            file.seek(start)
            for chunk in _chunks(file):
                table.add_entries(chunk, moves)
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from None
    return count


def _read_header(file: BinaryIO, game: str) -> tuple[int, int]:
    line = file.readline(_MAX_HEADER_BYTES).decode(errors="replace")
    if not (start := re.match(rf"{_MARK} (\S+)", line)):
        raise InputError("this is not a hash file that entrant saved")
    formats.HASH_TABLE.require(start[1])
    if not (rest := re.fullmatch(r" (\S+) ([0-9]+) ([0-9]+)\n", line[start.end() :])):
        raise InputError("the hash file is damaged: its first line is incomplete")
    if rest[1] != game:
        raise InputError(f"this hash file is for {quote(rest[1])}, not {game}")
    return int(rest[2]), int(rest[3])


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    return iter(partial(file.read, _CHUNK_BYTES), b"")

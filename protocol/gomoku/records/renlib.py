"""RenLib's libraries: a tree of moves on 15x15, in which each line is read as a game.

After the header come the nodes, depth first: a byte for the point, a byte of flags, and whatever
the flags announce, always in pairs of bytes.
"""

import re
from collections.abc import Iterator, Sequence

from entrant.base.errors import InputError
from entrant.base.limits import MAX_FILE_GAMES, MAX_NESTING
from entrant.protocol.gomoku.records.record import DEFAULT_SIZE, Record

MAX_LIBRARY_BYTES = 16 << 20
MAX_LIBRARY_MOVES = 20 * MAX_FILE_GAMES  # in all its lines together

_MARK = b"\xffRenLib\xff"
_HEADER = _MARK + b"\3\0" + b"\xff" * 10
_NEWEST_VERSION = (3, 4)
CENTRE = b"\x78"  # with which the oldest files start, having no header
_HAS_SIBLING, _ENDS_LINE, _OLD_COMMENT, _COMMENT, _NO_MOVE, _EXTENDED = 128, 64, 32, 8, 2, 1
_LABEL = 1  # among the extended flags
_TEXT, _OLD_TEXT = re.compile(b"[^\0]*+\0"), re.compile(b"[\0-\x7f]*+[\x80-\xff]")
_POINTS = {16 * y + x + 1: (x, y) for x in range(15) for y in range(15)}


def is_library(data: bytes) -> bool:
    return data.startswith(_MARK)


def read_library(data: bytes) -> list[Record]:
    if is_library(data) and tuple(data[len(_MARK) :][:2]) > _NEWEST_VERSION:
        raise InputError("a library of a RenLib newer than {}.{}".format(*_NEWEST_VERSION))
    if len(data) > MAX_LIBRARY_BYTES:
        raise InputError(f"a library is larger than the limit of {MAX_LIBRARY_BYTES >> 20} MB")
    lines = list(_lines(data))
    if not lines:
        raise InputError("the library holds no move")
    return [_record(number, line) for number, line in enumerate(lines, 1)]


def _record(number: int, line: bytes) -> Record:
    played, passed, _ = line.partition(b"\0")
    record = Record(number, DEFAULT_SIZE, moves=[_POINTS[cell] for cell in played])
    record.fault = f"move {len(played) + 1} is a pass" if passed else None
    record.skipped = ("any comments and marks",)
    return record


def _lines(data: bytes) -> Iterator[bytes]:
    """Yield the points from the root to each leaf, with 0 for a pass."""
    at = start = len(_HEADER) if is_library(data) else 0
    line, last, forks = bytearray(), b"", list[int]()
    nodes, moves, ended = 0, 0, True
    while at < len(data):
        if ended and at > start and not forks:
            raise InputError(f"byte {at}: the file goes on after its last line")
        if ended and forks:
            del line[forks.pop() :]
        cell, flags, after = _node(data, at)
        if flags & _HAS_SIBLING:
            forks.append(len(line))
        if not flags & _NO_MOVE and (cell or at > start):  # the first node may be the bare root
            line.append(cell)
        # A node that only holds a label adds no line, unless its parent has no other.
        label = flags & _NO_MOVE and (flags & _HAS_SIBLING or last.startswith(line))
        if (ended := bool(flags & _ENDS_LINE)) and line and not label:
            moves += len(line)
            yield (last := bytes(line))
        at, nodes = after, nodes + 1
        if len(line) > MAX_NESTING or nodes > MAX_FILE_GAMES or moves > MAX_LIBRARY_MOVES:
            raise InputError(
                f"byte {at}: past the limit of {MAX_FILE_GAMES:,} nodes, {MAX_NESTING:,} moves in "
                f"a line, or {MAX_LIBRARY_MOVES:,} in all lines"
            )
    if forks or not ended:
        raise InputError(f"byte {len(data)}: the file is cut short")


def _node(data: bytes, at: int) -> tuple[int, int, int]:
    """Return a node's point and flags, and where the next one starts."""
    cell, flags = data[at], data[at + 1] if at + 1 < len(data) else 0
    if cell and cell not in _POINTS:
        raise InputError(f"byte {at}: {cell} is not a point")
    if not flags & (_OLD_COMMENT | _COMMENT | _EXTENDED) and at + 2 <= len(data):
        return cell, flags, at + 2
    after, texts = at + 2, []
    if flags & (_OLD_COMMENT | _COMMENT):
        texts.append(_OLD_TEXT if flags & _OLD_COMMENT else _TEXT)
    if flags & _EXTENDED:
        after += 2
        texts += [_TEXT] * (int.from_bytes(data[after - 2 : after]) & _LABEL)
    for text in texts:
        found = text.match(data, after)
        after = found.end() + found.end() % 2 if found else len(data) + 1
    if after > len(data):
        raise InputError(f"byte {at}: the file is cut short")
    return cell, flags, after


def write_library(records: Sequence[Record]) -> bytes:
    """Write each game as a line from the root. RenLib merges their common moves as it reads."""
    data = bytearray(_HEADER)
    for number, record in enumerate(records, 1):
        for ply, (x, y) in enumerate(record.moves, 1):
            more, last = ply == 1 and number < len(records), ply == len(record.moves)
            data += bytes([16 * y + x + 1, more * _HAS_SIBLING | last * _ENDS_LINE])
    return bytes(data)

"""The binary pos files that Yixin-Board opens: a count, and a byte for each move on 15x15."""

from entrant.base.errors import InputError
from entrant.protocol.gomoku.records.record import Record

_SIDE = 15
MAX_POS_BYTES = 256


def is_pos(data: bytes) -> bool:
    """Check the count, and that no point repeats, as the characters of a text would."""
    return bool(data) and len(data) - 1 == len(set(data[1:])) == data[0]


def read_pos(data: bytes) -> Record:
    if not data:
        raise InputError("the file is empty")
    if len(data) != data[0] + 1:
        raise InputError(f"its first byte says {data[0]} moves, but {len(data) - 1} follow")
    return Record(size=(_SIDE, _SIDE), moves=[divmod(cell, _SIDE) for cell in data[1:]])


def write_pos(record: Record) -> bytes:
    return bytes([len(record.moves), *(x * _SIDE + y for x, y in record.moves)])

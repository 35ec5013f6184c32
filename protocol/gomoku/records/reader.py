"""Reads Gomoku's files: decides the format, and then reports that format's faults."""

from itertools import islice
from pathlib import Path

from entrant.base.errors import InputError, WrongGameError, naming
from entrant.base.files import decode, read_bytes, read_start
from entrant.base.unread import MAX_NAMED, warn
from entrant.engines.gomoku.notation import Point
from entrant.protocol.gomoku.records.move_lists import is_move_list, read_move_lists
from entrant.protocol.gomoku.records.pos import MAX_POS_BYTES, is_pos, read_pos
from entrant.protocol.gomoku.records.psq import is_psq, read_psq
from entrant.protocol.gomoku.records.rec import is_rec, read_rec
from entrant.protocol.gomoku.records.record import Record
from entrant.protocol.gomoku.records.renlib import CENTRE, is_library, read_library
from entrant.protocol.gomoku.records.rif import is_rif, read_rif, room
from entrant.protocol.gomoku.records.sav import is_sav, read_sav
from entrant.protocol.gomoku.records.sgf import is_gomoku_sgf, read_sgf
from entrant.protocol.sgf import decode_sgf

MOVE_LISTS = "move lists such as h8i9"
FORMATS = (".psq", ".rec", ".sgf", ".sav", ".pos", ".lib", ".rif", MOVE_LISTS)

_START_BYTES = 1 << 18  # by which a format is known
_TEXTS = {
    ".sgf": is_gomoku_sgf,
    ".rif": is_rif,
    ".psq": is_psq,
    ".sav": is_sav,
    ".rec": is_rec,
    MOVE_LISTS: is_move_list,
}


def read_games(path: str) -> list[Record]:
    """Read all the games in a file. Raises WrongGameError if it is in none of the formats."""
    return _read(path, None)


def read_openings(path: str, size: Point) -> list[Record]:
    """Read games of any format. Offsets, and a file that gives no size, are for this board."""
    return _read(path, size)


def _read(path: str, size: Point | None) -> list[Record]:
    suffix = Path(path).suffix.lower()
    # A pos file may start as a packed one does.
    if suffix == ".pos" and is_pos(data := read_start(path, MAX_POS_BYTES + 1)):
        kind: str | None = suffix
    else:
        data = read_bytes(path, room)
        kind = _format_of(data, suffix)
    if kind is None:
        raise WrongGameError(f"{path}: holds no opening or game of Gomoku: {', '.join(FORMATS)}")
    with naming(path):
        records = parse(kind, data, path, size)
        if not records:
            raise InputError("the file holds no game")
    warnings = (text for record in records for text in record.warnings)
    for text in islice(warnings, MAX_NAMED):
        warn(f"{path}: {text}")
    if more := sum(1 for _ in warnings):
        warn(f"{path}: there are {more} more warnings")
    return records


def _format_of(data: bytes, suffix: str) -> str | None:
    if is_library(data) or (suffix == ".lib" and data.startswith(CENTRE)):
        return ".lib"
    start = decode(data[:_START_BYTES])
    # Once a file with no signature is damaged, only its suffix tells what it was.
    damaged = suffix == ".pos" or (suffix in (".rec", ".sav") and data.isascii())
    return next((kind for kind, fits in _TEXTS.items() if fits(start)), suffix if damaged else None)


def parse(kind: str, data: bytes, path: str, size: Point | None = None) -> list[Record]:
    """Read data that is in this one of the ``FORMATS``."""
    match kind:
        case ".psq":
            return [read_psq(decode(data))]
        case ".rec":
            return [read_rec(decode(data), size)]
        case ".sgf":
            return read_sgf(decode_sgf(data, path))
        case ".sav":
            return [read_sav(decode(data))]
        case ".pos":
            return [read_pos(data)]
        case ".lib":
            return read_library(data)
        case ".rif":
            return read_rif(data)
    return read_move_lists(decode(data), size)

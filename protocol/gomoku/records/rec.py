"""Piskvork's rec files: two names, and then moves as in psq but counted from 0."""

from itertools import islice

from entrant.base.errors import InputError
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import Point
from entrant.protocol.gomoku.records.lines import filled_lines
from entrant.protocol.gomoku.records.psq import MOVE, move_lines, name_lines, pass_over, read_moves
from entrant.protocol.gomoku.records.record import Record, smallest_size

_SIDES = tuple(range(20, SIZES.stop))  # the file gives none, and Piskvork opens it on 20 or more


def is_rec(text: str) -> bool:
    moves = [MOVE.fullmatch(line) for _, line in islice(filled_lines(text), 3)]
    return [bool(move and move[4]) for move in moves] == [False, False, True]


def read_rec(text: str, size: Point | None) -> Record:
    """Take the board of this size if the moves fit it."""
    lines = filled_lines(text)
    names = list(islice(lines, 2))
    record = Record(names[0][0] if names else 1, may_continue=True)
    pass_over(read_moves(lines, record, origin=0), record)
    if not record.moves or any(MOVE.fullmatch(name) for _, name in names):
        raise InputError(f"line {record.line}: expected two names, and then moves x,y,ms")
    record.black, record.white = (name.rstrip(",;") for _, name in names)
    fits = size and all(x < size[0] and y < size[1] for x, y in record.moves)
    record.size = size if fits else smallest_size(record.moves, _SIDES)
    return record


def write_rec(record: Record) -> str:
    lines = [*name_lines(record), *move_lines(record, origin=0), "-1"]
    return "".join(line + "\r\n" for line in lines)

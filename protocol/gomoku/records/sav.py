"""Yixin-Board's sav files: the height, the width, the number of moves, and each ``row column``."""

import re
from itertools import islice

from entrant.base.errors import InputError, naming, quote
from entrant.engines.gomoku.board import SIZES
from entrant.protocol.gomoku.records.lines import filled_lines
from entrant.protocol.gomoku.records.record import Record

_NUMBER = re.compile(r"([0-9]{1,9})[,;]?")
_MOVE = re.compile(r"(-?[0-9]{1,9})[\s,;]++(-?[0-9]{1,9})")
_HEADER = ("the board's height", "the board's width", "the number of moves")


def is_sav(text: str) -> bool:
    header = [_NUMBER.fullmatch(line) for _, line in islice(filled_lines(text), 3)]
    numbers = [int(found[1]) for found in header if found]
    return len(numbers) == 3 and numbers[0] in SIZES and numbers[1] in SIZES


def read_sav(text: str) -> Record:
    lines, header, number = filled_lines(text), [], 0
    for meaning in _HEADER:
        number, line = next(lines, (number + 1, ""))
        if not (found := _NUMBER.fullmatch(line)):
            raise InputError(f"line {number}: expected {meaning}")
        header.append(int(found[1]))
    height, width, count = header
    record, counted_at = Record(size=(width, height)), number
    for number, line in lines:
        with naming(f"line {number}"):
            if not (move := _MOVE.fullmatch(line)):
                raise InputError(f"{quote(line)} is not a row and a column")
            record.add((int(move[2]), int(move[1])))
    if len(record.moves) != count:
        raise InputError(f"line {counted_at}: says {count} moves, but {len(record.moves)} follow")
    return record


def write_sav(record: Record) -> str:
    assert record.size
    lines = [*reversed(record.size), len(record.moves), *(f"{y} {x}" for x, y in record.moves)]
    return "".join(f"{line}\n" for line in lines)

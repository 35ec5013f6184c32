"""Reads Gomoku's files, each recognised by its content."""

import json
import re

from entrant.base.errors import InputError, WrongGameError, quote
from entrant.base.files import read_text
from entrant.engines.gomoku.notation import Point, parse_point, split_points
from entrant.protocol.gomoku.records.psq import is_psq, read_psq
from entrant.protocol.gomoku.records.record import Record
from entrant.protocol.gomoku.records.sgf import is_gomoku_sgf, read_sgf
from entrant.protocol.gomoku.rules import RULE_SPELLINGS


def read_games(path: str) -> list[Record]:
    text = read_text(path)
    if not (is_psq(text) or is_gomoku_sgf(text)):
        raise WrongGameError(f"{path}: neither a psq file nor SGF of Gomoku")
    try:
        return [read_psq(text)] if is_psq(text) else read_sgf(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_openings(path: str, size: Point) -> list[Record]:
    """A line is offsets from the centre of ``size``, pos notation, or a JSON object with those."""
    records = []
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        if line and not line.startswith("#"):
            try:
                records.append(_opening(number, line, size))
            except InputError as error:
                raise InputError(f"{path}: line {number}: {error}") from None
    if not records:
        raise InputError(f"{path}: the file holds no opening")
    return records


def _opening(number: int, line: str, size: Point) -> Record:
    record = Record(number)
    if line.startswith("{"):
        line = _read_json(line, record)
    if re.match("[a-zA-Z]", line):
        record.moves = [parse_point(move) for move in split_points(line.replace(",", " "))]
        return record
    words = line.replace(",", " ").split()
    if len(words) % 2 or not all(re.fullmatch("[-+]?[0-9]{1,9}", word) for word in words):
        raise InputError(f"{quote(line)} is neither offsets (0,0, 1,-1) nor points (h8i7)")
    width, height = record.size or size
    pairs = zip(words[::2], words[1::2], strict=True)
    record.moves = [(int(x) + width // 2, int(y) + height // 2) for x, y in pairs]
    return record


def _read_json(line: str, record: Record) -> str:
    """Note the rule and size, and return the moves."""
    try:
        fields = {key.lower(): value for key, value in json.loads(line).items()}
    except (ValueError, RecursionError):
        raise InputError("not valid JSON") from None
    moves, rule, size = fields.get("moves"), fields.get("rule"), fields.get("size")
    if not isinstance(moves, str):
        raise InputError('the object has no text "moves"')
    if rule is not None:
        record.rule = RULE_SPELLINGS.get(str(rule).lower().removesuffix(".0"))
        if record.rule is None:
            raise InputError(f"{quote(rule)} is not a rule")
    if size is not None:
        if not (side := re.fullmatch(r"([0-9]{1,9})(\.0)?", str(size))):
            raise InputError(f"{quote(size)} is not a size")
        record.size = (int(side[1]), int(side[1]))
    return moves.strip()

"""The psq files of Piskvork and of the contest's judge."""

import re
from itertools import takewhile

from entrant.base.errors import InputError, printable, quote
from entrant.engines.gomoku.board import RULES
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record

_HEADER = re.compile(r"piskvorky\s+([0-9]{1,9})\s*x\s*([0-9]{1,9})\b", re.IGNORECASE)
_MOVE = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})(?:\s*,\s*(-?[0-9]{1,19}))?")
_VERDICT = re.compile(r"([012])\s*,\s*([a-z].*)", re.IGNORECASE)
_CODE = re.compile(r"-?[0-9]+")
_LEAGUES = {"fastgame": "freestyle", **{rule: rule for rule in RULES}}


def is_psq(text: str) -> bool:
    return text.lstrip()[:9].lower() == "piskvorky"


def read_psq(text: str) -> Record:
    (first, header), *lines = [
        (number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    ]
    size = _HEADER.match(header)
    if not size:
        raise InputError(f"line {first}: {quote(header)} gives no size such as 15x15")
    record = Record(first, (int(size[1]), int(size[2])))
    names: list[str] = []
    in_trailer = False
    for number, line in lines:
        if move := _MOVE.fullmatch(line):
            if in_trailer:
                raise InputError(f"line {number - 1}: expected a move x,y,ms before this one")
            record.moves.append((int(move[1]) - 1, int(move[2]) - 1))
            record.milliseconds.append(int(move[3] or 0))
            continue
        if not in_trailer and re.fullmatch(r"[0-9]+\s*,[-0-9,\s]*", line):
            raise InputError(f"line {number}: {quote(line)} is not a move x,y,ms")
        in_trailer = True
        if len(names) in (0, 2) and (verdict := _VERDICT.fullmatch(line)):
            _add_verdict(record, int(verdict[1]), verdict[2].lower())
        elif not _CODE.fullmatch(line):
            names.append(line)
    if len(names) == 2:
        record.black, record.white = names
    return record


def _add_verdict(record: Record, winner: int, league: str) -> None:
    """``winner`` is 1 for the side that moved first after the opening, and 2 for the other."""
    known = [name for name in _LEAGUES if league.startswith(name)]
    record.rule = _LEAGUES[max(known, key=len)] if known else None
    opening = _opening_length(record)
    record.result = (WHITE_WINS, BLACK_WINS)[(opening + winner) % 2] if winner else DRAW
    record.result_is_a_guess = bool(winner and opening)  # an instant move shows 0 ms as well


def _opening_length(record: Record) -> int:
    return len(list(takewhile(lambda ms: ms == 0, record.milliseconds)))


def write_psq(record: Record) -> str:
    """In the judge's form, with the rule as the league."""
    assert record.size and record.rule
    first_mover_won = (record.result == BLACK_WINS) == (_opening_length(record) % 2 == 0)
    winner = 0 if record.result == DRAW else 1 if first_mover_won else 2
    timed = zip(record.moves, record.milliseconds, strict=True)
    lines = [
        "Piskvorky {}x{}, 11:11, 0".format(*record.size),
        *(f"{x + 1},{y + 1},{ms}" for (x, y), ms in timed),
        *(_as_name(name or "unknown") for name in (record.black, record.white)),
        "-1",
        f"{winner},{record.rule.capitalize()}",
    ]
    return "".join(line + "\r\n" for line in lines)


def _as_name(name: str) -> str:
    """Quoted where a reader would take it for a move or a code."""
    name = printable(name)
    return f'"{name}"' if re.match(r"\s*-?[0-9]+\s*(,|$)", name) else name

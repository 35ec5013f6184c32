"""The psq files of Piskvork and of the contest's judge."""

import re
from collections.abc import Iterable
from itertools import islice, takewhile

from entrant.base.errors import InputError, naming, printable, quote
from entrant.engines.gomoku.board import RULES
from entrant.protocol.gomoku.records.lines import Line, filled_lines
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record

MAX_OTHER_LINES = 100  # before the moves, or after them
MOVE = re.compile(
    r"(-?[0-9]{1,9})\s{0,40}([,;\t])\s*+(-?[0-9]{1,9})(?:\s{0,40}\2\s*+(-?[0-9]{1,19})?)?"
)

_HEADER = re.compile(
    r"piskvorky\s++([0-9]{1,9})\s*+x\s*+([0-9]{1,9})\b(?:\W++[0-9]++:[0-9]++\W++([01]))?", re.I
)
_VERDICT = re.compile(r"([012]) *+[,;\t]\s*+([a-z][^,;]*+)[,;]?", re.IGNORECASE)
_CODE = re.compile(r"-?[0-9]++")
_LIKE_A_MOVE = re.compile(
    r'-?[0-9]++ *+[,;\t]|[^,;"]?[,;] *+[0-9]|[0-9]++\W[0-9]++[,;]|[^,"]*+,[0-9]++,[0-9]++$'
    r"|[0-9]++\W++[0-9]++\W++[0-9]++$"
)
_WORD = re.compile(r"[^\W\d]{2}")
_NO_LEAGUE = "gomoku"
_LEAGUES = {_NO_LEAGUE: None, "fastgame": "freestyle", **{rule: rule for rule in RULES}}


def is_psq(text: str) -> bool:
    return text.lstrip()[:9].lower() == "piskvorky" or bool(_title(text))


def _title(text: str) -> list[Line]:
    """Return the lines above the header, if there is one."""
    lines = list(islice(filled_lines(text), MAX_OTHER_LINES))
    return lines[: next((at for at, (_, line) in enumerate(lines) if _HEADER.match(line)), 0)]


def read_psq(text: str) -> Record:
    title = _title(text)
    lines = islice(filled_lines(text), len(title), None)
    first, line = next(lines, (1, ""))
    if not (header := _HEADER.match(line)):
        raise InputError(f"line {first}: {quote(line)} gives no size such as 15x15")
    record = Record(first, (int(header[1]), int(header[2])), may_continue=True)
    pass_over(title, record)
    names = read_moves(lines, record, origin=1)
    if verdicts := [(n, found) for n, line in names if (found := _VERDICT.fullmatch(line))]:
        number, verdict = verdicts[-1]
        _add_verdict(record, number, int(verdict[1]), verdict[2])
        names.remove((number, verdict[0]))
    # The judge always gives two names, so there they may look like anything.
    if len(names) == 2 and (verdicts or not any(_LIKE_A_MOVE.match(name) for _, name in names)):
        # The header's last number is the player who began.
        record.black, record.white = [name for _, name in names][:: -1 if header[3] == "1" else 1]
    else:
        pass_over(names, record)
    return record


def read_moves(lines: Iterable[Line], record: Record, origin: int) -> list[Line]:
    """Add the lines ``x,y,ms``, and return those that follow, but for the closing code."""
    trailer: list[Line] = []
    separator = None
    for number, line in lines:
        if move := MOVE.fullmatch(line):
            if trailer:
                raise _no_move(*trailer[0])
            if move[2] != (separator := separator or move[2]):
                raise InputError(f"line {number}: expected a move like those before: {quote(line)}")
            with naming(f"line {number}"):
                record.add((int(move[1]) - origin, int(move[3]) - origin))
            record.milliseconds.append(int(move[4] or 0))
        elif line := line.removesuffix(2 * (separator or ",")):  # a spreadsheet fills its rows
            trailer.append((number, line))
            if len(trailer) > MAX_OTHER_LINES:
                raise _no_move(*trailer[0])
    codes = [each for each in trailer if _CODE.fullmatch(each[1])]
    if len(codes) > 1:
        raise _no_move(*codes[0])
    return [each for each in trailer if each not in codes]


def pass_over(lines: list[Line], record: Record) -> None:
    """Warn of lines that mean nothing. One of digits is a damaged move."""
    for number, line in lines:
        if _LIKE_A_MOVE.match(line) or (re.search("[0-9]", line) and not _WORD.search(line)):
            raise _no_move(number, line)
        record.warnings += (f"line {number}: {quote(line)} is passed over",)


def _no_move(number: int, line: str) -> InputError:
    return InputError(f"line {number}: {quote(line)} is not a move x,y,ms")


def _add_verdict(record: Record, line: int, winner: int, league: str) -> None:
    """Set a record's rule and result from its last lines.

    ``winner`` is 1 for the side that moved first after the opening, and 2 for the other.
    """
    if known := [name for name in _LEAGUES if league.lower().startswith(name)]:
        record.rule = _LEAGUES[max(known, key=len)]
    else:
        record.warnings += (f"line {line}: the league {quote(league)} names no known rule",)
    opening = _opening_length(record)
    record.result = (WHITE_WINS, BLACK_WINS)[(opening + winner) % 2] if winner else DRAW
    record.result_is_a_guess = bool(winner and opening)  # an instant move shows 0 ms as well
    record.may_continue = False  # the judge has no continuous games


def _opening_length(record: Record) -> int:
    return len(list(takewhile(lambda ms: ms == 0, record.milliseconds)))


def write_psq(record: Record) -> str:
    """Write a game with a result in the judge's form, which has the rule as the league."""
    assert record.size
    lines = ["Piskvorky {}x{}, 11:11, 0".format(*record.size), *move_lines(record, origin=1)]
    if record.black or record.white or record.result:
        lines += name_lines(record)
    lines.append("-1")
    if record.result:
        first_mover_won = (record.result == BLACK_WINS) == (_opening_length(record) % 2 == 0)
        winner = 0 if record.result == DRAW else 1 if first_mover_won else 2
        lines.append(f"{winner},{(record.rule or _NO_LEAGUE).capitalize()}")
    return "".join(line + "\r\n" for line in lines)


def move_lines(record: Record, origin: int) -> list[str]:
    timed = zip(record.moves, record.milliseconds or [0] * len(record.moves), strict=True)
    return [f"{x + origin},{y + origin},{ms}" for (x, y), ms in timed]


def name_lines(record: Record) -> list[str]:
    """Quote a name that a reader would take for a move or a code."""
    names = [printable(name or "").strip() or "unknown" for name in (record.black, record.white)]
    return [f'"{n}"' if _LIKE_A_MOVE.match(n) or _CODE.fullmatch(n) else n for n in names]

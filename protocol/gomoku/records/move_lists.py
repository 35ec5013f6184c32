"""Lists with a game or an opening on each line: points, offsets, or a JSON object with those."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache, partial

from entrant.base.errors import InputError, naming, quote
from entrant.base.limits import MAX_COMMENT_CHARS, MAX_FILE_GAMES
from entrant.base.unread import hint
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import Point, parse_point, spell_game, split_points
from entrant.protocol.gomoku.records.lines import filled_lines
from entrant.protocol.gomoku.records.record import DEFAULT_SIZE, Record, smallest_size
from entrant.protocol.gomoku.rules import RULE_SPELLINGS

_LETTERED = r'"?(?:1\.\s*+)?[a-z][0-9]'
_NUMBERS = r"[-+]?[0-9]++[, \t]++[-+]?[0-9]"
_START = re.compile(
    rf'\s*+(?:#[^\n]*+\s*+)*+(?:{_LETTERED}|{_NUMBERS}|\{{[^\n]*?"moves"\s*+:\s*+")', re.IGNORECASE
)
_WIDE_BOARD = re.compile(r"[0-9]++,[0-9]++(?: [0-9]++,[0-9]++)*+")  # as ``spell_game`` writes it
_SIDES = (15, 20, SIZES[-1])

_misspelling = lru_cache(partial(hint, known=("rule", "size")))


def is_move_list(text: str) -> bool:
    return bool(_START.match(text))


def read_move_lists(text: str, size: Point | None) -> list[Record]:
    """Read openings for a board of this size, or without one, games that find their own."""
    if text.count("\n") > MAX_FILE_GAMES:
        raise InputError(f"more than the limit of {MAX_FILE_GAMES:,} lines")
    records = []
    for number, line in filled_lines(text):
        if not line.startswith("#"):
            with naming(f"line {number}"):
                records.append(_read_line(Record(number), line, size))
    return records if size else _as_games(records)


def _as_games(records: list[Record]) -> list[Record]:
    if all(len(each.moves) == 1 and not each.size for each in records):  # a move on each line
        for each in records[1:]:
            records[0].add(each.moves[0])
        del records[1:]
    for record in (each for each in records if not each.size):
        record.size = smallest_size(record.moves, _SIDES)
        if record.size != DEFAULT_SIZE:
            guess = "the file gives no size, so {}x{} is a guess".format(*record.size)
            record.warnings += (f"line {record.line}: {guess}",)
    return records


def _read_line(record: Record, line: str, size: Point | None) -> Record:
    if len(line) > MAX_COMMENT_CHARS:
        raise InputError(f"longer than the limit of {MAX_COMMENT_CHARS:,} characters")
    line = _read_json(line, record) if line.startswith("{") else line.strip('"')
    if re.match(f"[a-z]|{_LETTERED}", line, re.IGNORECASE):
        moves = split_points(re.sub(r"[,;]|(?<!\w)[0-9]{1,4}\.", " ", line))
    elif not size and _WIDE_BOARD.fullmatch(line):
        moves = line.split()
    else:
        moves = _from_offsets(line, record.size or size or DEFAULT_SIZE)
        if moves and not (record.size or size):
            record.size = DEFAULT_SIZE
            record.warnings += (f"line {record.line}: read as offsets from the centre of 15x15",)
    for move in moves:
        record.add(parse_point(move))
    return record


def _from_offsets(line: str, size: Point) -> list[str]:
    words = line.replace(",", " ").split()
    if len(words) % 2 or not all(re.fullmatch("[-+]?[0-9]{1,8}", word) for word in words):
        raise InputError(f"{quote(line)} is neither offsets (0,0, 1,-1) nor points (h8i7)")
    pairs = zip(words[::2], words[1::2], strict=True)
    return [f"{int(x) + size[0] // 2},{int(y) + size[1] // 2}" for x, y in pairs]


def _read_json(line: str, record: Record) -> str:
    """Note the rule and size, and return the moves. Other keys are the user's own notes."""
    try:
        fields = {key.lower(): value for key, value in json.loads(line).items()}
    except (ValueError, RecursionError):
        raise InputError("not valid JSON") from None
    moves, rule, size = (
        fields.pop("moves", None),
        fields.pop("rule", None),
        fields.pop("size", None),
    )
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
    for key in fields:
        if nearest := _misspelling(key):
            record.warnings = (f"line {record.line}: {quote(key)} is passed over{nearest}",)
    record.skipped = ("the other keys",) if fields else ()
    return moves.strip()


def write_move_lists(records: Sequence[Record]) -> str:
    return "".join(spell_game(record.moves) + "\n" for record in records)

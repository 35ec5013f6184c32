"""Lists with a game or an opening on each line: points, offsets, or a JSON object with those."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from entrant.base.errors import InputError, naming, quote
from entrant.base.limits import MAX_COMMENT_CHARS, MAX_FILE_GAMES, MAX_GAME_PLIES
from entrant.base.unread import hint
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import Point, parse_point, spell_game, split_points
from entrant.protocol.gomoku.records.lines import filled_lines
from entrant.protocol.gomoku.records.record import DEFAULT_SIZE, Record, smallest_size
from entrant.protocol.gomoku.rules import RULE_SPELLINGS

_MOVE_NUMBER = r"(?<!\w)([0-9]{1,4})\."
_GAP = r"(?:[,;]|[^\S\n])"
_POINT = rf"(?:{_MOVE_NUMBER} *+)?[a-z][0-9]{{1,2}}+(?![0-9]){_GAP}*+"
_PAIR = rf"[-+]?[0-9]{{1,2}}+{_GAP}++[-+]?[0-9]{{1,2}}+"
# Without the branch (?!), Python before 3.11.5 keeps what a failed possessive repeat has read.
_FIRST_LINES = (
    rf'{_POINT}(?:{_POINT}|"?(?:\n|$))',
    rf'(?:{_PAIR}(?![0-9]){_GAP}*+|(?!))++"?(?:\n|$)',
    r"-?[0-9]{1,2},-?[0-9]{1,2},? ++-?[0-9]",  # whatever follows
    r'\{[^\n]*?"moves"\s*+:\s*+"',
)
_START = re.compile(rf'\s*+(?:#[^\n]*+\s*+)*+"?(?:{"|".join(_FIRST_LINES)})', re.IGNORECASE)
_FROM_THE_CORNER = re.compile(r"[0-9]++,[0-9]++(?: [0-9]++,[0-9]++)*")  # as on a wide board
_OFFSETS = re.compile(r"^[-+0-9, ]{0,999}?(?:[0-9], ++[0-9]++,|-[0-9])", re.MULTILINE)
_SIDES = (15, 20, SIZES[-1])

_misspelling = lru_cache(partial(hint, known=("rule", "size")))


def is_move_list(text: str) -> bool:
    return bool(_START.match(text)) and "\0" not in text


def read_move_lists(text: str, size: Point | None) -> list[Record]:
    """Read openings for a board of this size, or without one, games that find their own."""
    if text.count("\n") > MAX_FILE_GAMES:
        raise InputError(f"more than the limit of {MAX_FILE_GAMES:,} lines")
    lines = (each for each in filled_lines(text) if not re.match("#|[,; ]++$", each[1]))
    offsets, records = bool(size or _OFFSETS.search(text)), list[Record]()
    one_game = not size  # until a line has other than one move
    for number, line in lines:
        with naming(f"line {number}"):
            numbered = re.match(_MOVE_NUMBER, line)
            if not (records and numbered and int(numbered[1]) > 1):
                records.append(Record(number))
            record = _read_line(records[-1], line, size, offsets)
            one_game = one_game and len(record.moves) == 1 and not record.size
            if one_game and len(records) > MAX_GAME_PLIES:
                raise InputError(f"a game is longer than the limit of {MAX_GAME_PLIES:,} moves")
    if one_game and records:
        records = [replace(records[0], moves=[each.moves[0] for each in records])]
    return records if size else _with_sizes(records)


def _with_sizes(records: list[Record]) -> list[Record]:
    for record in (each for each in records if not each.size):
        record.size = smallest_size(record.moves, _SIDES)
        if record.size != DEFAULT_SIZE:
            guess = "the file gives no size, so {}x{} is a guess".format(*record.size)
            record.warnings += (f"line {record.line}: {guess}",)
    return records


def _read_line(record: Record, line: str, size: Point | None, offsets: bool) -> Record:
    if len(line) > MAX_COMMENT_CHARS:
        raise InputError(f"longer than the limit of {MAX_COMMENT_CHARS:,} characters")
    line = _read_json(line, record) if line.startswith("{") else line.strip('"')
    if re.match(f"[a-z]|{_POINT}", line, re.IGNORECASE):
        moves = split_points(re.sub(f"[,;]|{_MOVE_NUMBER}", " ", line))
    elif not offsets and _FROM_THE_CORNER.fullmatch(line):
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

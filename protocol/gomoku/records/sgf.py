"""Gomoku in SGF, as c-gomoku-cli writes it. Only a game's main line is read."""

import re
from collections.abc import Iterator
from string import ascii_letters

from entrant.base.errors import InputError, printable, quote
from entrant.engines.gomoku.board import FIVE_MADE
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.protocol.gomoku.rules import RULE_CODES, RULE_SPELLINGS
from entrant.protocol.sgf import tokens

_RESULTS = {"b": BLACK_WINS, "w": WHITE_WINS, "0": DRAW, "d": DRAW}
DEFAULT_SIZE = (15, 15)


def is_gomoku_sgf(text: str) -> bool:
    game = re.search(r"(?<![a-z])gm\s*\[\s*([0-9]+)\s*\]", text, re.IGNORECASE)
    return text.lstrip().startswith("(") and game is not None and game[1] == "4"


def read_sgf(text: str) -> list[Record]:
    records: list[Record] = []
    for line, name, value in _main_lines(text):
        if name == "(":
            records.append(Record(line, DEFAULT_SIZE))
            continue
        try:
            _add(records[-1], name, value.strip())
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    return records


def _main_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each value's line, property and text. A game starts with the property "("."""
    line, depth, on_main_line, last_name = 1, 0, False, ""
    for line, name, value in tokens(text):
        if name == "(":
            depth += 1
            if depth == 1:
                on_main_line = True
                yield line, "(", ""
        elif name == ")":
            depth, on_main_line = max(depth - 1, 0), False
        elif value is not None and on_main_line:
            yield line, (last_name := name or last_name), value
    if depth:
        raise InputError(f"line {line}: the file is cut short")


def _add(record: Record, name: str, value: str) -> None:
    if name == "GM" and value != "4":
        raise InputError(f"this is SGF game {quote(value)}; Gomoku is 4")
    if name == "SZ":
        if not (size := re.fullmatch(r"([0-9]{1,9})(?::([0-9]{1,9}))?", value)):
            raise InputError(f"{quote(value)} is not a size")
        record.size = (int(size[1]), int(size[2] or size[1]))
    elif name == "RU":
        record.rule = RULE_SPELLINGS.get(value.lower())
    elif name == "PB":
        record.black = value
    elif name == "PW":
        record.white = value
    elif name == "RE":
        record.result = _RESULTS.get(value[:1].lower())
    elif name == "TE":
        record.ending = value
        record.on_the_board = bool(re.search(rf"(^|win by ){FIVE_MADE}", value.lower()))
    elif name == "C":
        record.comments[len(record.moves)] = value
    elif name in ("B", "W"):
        _add_move(record, name, value)
    elif name in ("AB", "AW", "AE"):
        raise InputError(f"{name} sets up stones; only games of moves can be read")


def _add_move(record: Record, colour: str, value: str) -> None:
    if colour != "BW"[len(record.moves) % 2]:
        raise InputError(f"move {len(record.moves) + 1} is not {colour}'s")
    if record.size and max(record.size) <= 26:  # capitals are only for larger boards
        value = value.lower()
    if not re.fullmatch("[a-zA-Z]{2}", value):
        raise InputError(f"{quote(value)} is not a point")
    record.moves.append((ascii_letters.index(value[0]), ascii_letters.index(value[1])))


def write_sgf(record: Record) -> str:
    assert record.size and record.rule and record.result
    width, height = record.size
    facts = {
        "FF": "4",
        "GM": "4",
        "CA": "UTF-8",
        "RU": str(RULE_CODES[record.rule]),
        "SZ": str(width) if width == height else f"{width}:{height}",
        "PB": record.black,
        "PW": record.white,
        "RE": {BLACK_WINS: "B+1", WHITE_WINS: "W+1", DRAW: "0"}[record.result],
        "TE": record.ending,
    }
    head = "".join(f"{name}[{_escaped(value)}]" for name, value in facts.items() if value)
    moves = "".join(
        f";{'BW'[i % 2]}[{ascii_letters[x]}{ascii_letters[y]}]"
        + (f"C[{_escaped(record.comments[i + 1])}]" if i + 1 in record.comments else "")
        for i, (x, y) in enumerate(record.moves)
    )
    return f"(;{head}\n{moves})\n"


def _escaped(text: str) -> str:
    return re.sub(r"([\]\\])", r"\\\1", printable(text))

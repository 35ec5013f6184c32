"""Gomoku in SGF, as c-gomoku-cli and Renju editors write it. Only a game's main line is read."""

import re
from collections.abc import Callable, Iterator
from itertools import product, zip_longest
from string import ascii_letters

from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_COMMENT_CHARS, MAX_GAME_PLIES
from entrant.base.unread import MAX_NAMED
from entrant.engines.gomoku.board import FIVE_MADE
from entrant.engines.gomoku.notation import Point
from entrant.protocol.gomoku.records.go import is_go
from entrant.protocol.gomoku.records.record import (
    BLACK_WINS,
    DEFAULT_SIZE,
    DRAW,
    WHITE_WINS,
    Record,
    smallest_size,
)
from entrant.protocol.gomoku.rules import CONTINUOUS_BIT, RULE_CODES, RULE_SPELLINGS
from entrant.protocol.sgf import tokens

MAX_VALUES = 5 * MAX_GAME_PLIES  # on a game's main line

_GO, _GOMOKU = "1", ("4", "5")  # 4 is the standard's number, and 5 is ZJRenju's
_COLOURS = ("B", "W")
_RESULTS = {
    r"0|([bw]\+)?d(raw.*)?|jigo|1/2-1/2|0\.5-0\.5|和.?": DRAW,  # Renju servers write B+Draw
    r"b(lack)?\s*(\+.*|w[io]n.*)?|1-0|黑.?胜": BLACK_WINS,
    r"w(hite)?\s*(\+.*|w[io]n.*)?|0-1|白.?胜": WHITE_WINS,
    r"\??|void|\*": None,
}
_OF_THE_FILE = {"GM", "FF", "CA", "SZ", "AP", "ST"}
_SAID_ONCE = {"SZ", "RU", "PB", "PW", "RE"}
# The standard's markup, notes, clocks and facts about a game; Renju's offered moves and swap.
_SKIPPED = re.compile(
    "AN|AR|BL|BM|BR|BT|CP|CR|DD|DM|DO|DT|EV|FG|GB|GC|GN|GW|HA|HO|IT|KM|KO|LB|LN|MA|MN|N|OB|ON|OT|"
    "OW|PC|PM|RO|SL|SO|SQ|TB|TE|TM|TR|TW|UC|US|V|VW|WL|WR|WT|5A|SW"
)
_SWALLOWED_MOVE = re.compile(r";\s*+[BW]\[[a-z]{2}$")
_UNWRITABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]")

Property = tuple[int, str, str]  # a line, a name and one value


def is_gomoku_sgf(text: str) -> bool:
    """Tell whether a text may be Gomoku in SGF. Go passes too, until its moves are read."""
    if game := re.search(r"(?<![a-z])gm\s*+\[\s*+([0-9]++)\s*+\]", text, re.IGNORECASE):
        return text.lstrip().startswith("(") and game[1] in (_GO, *_GOMOKU)
    return bool(re.match(r"\s*+\(\s*+;[\s;]*+[a-zA-Z]++\s*+\[", text))


def read_sgf(text: str) -> list[Record]:
    return [_Game(record, properties).read() for record, properties in _main_lines(text)]


def _main_lines(text: str) -> Iterator[tuple[Record, list[Property]]]:
    """Yield each game's values. Text that means nothing, even after it, has an empty name."""
    record, properties = Record(), list[Property]()
    line, depth, on_main_line, last, started = 1, 0, False, "", False
    for line, name, value in tokens(text):
        if name == "(" and not depth:
            if started:
                yield record, properties
            record, properties, on_main_line, started = Record(line), [], True, True
        elif name == "(" and not on_main_line:
            record.skipped = ("the variations",)
        elif name in _COLOURS and last == ")":
            raise InputError(f"line {line}: a move follows the end of its game or variation")
        elif name not in ("(", ")") and (on_main_line or not depth):
            meant = value is not None and on_main_line
            properties.append((line, (name or last) * meant, value or ""))
            if len(properties) > MAX_VALUES:
                raise InputError(f"line {line}: a game has over the limit of {MAX_VALUES:,} values")
        depth = max(depth + (name == "(") - (name == ")"), 0)
        on_main_line, last = on_main_line and name != ")", name or last
    if depth:
        raise InputError(f"line {line}: the file is cut short")
    if started:
        yield record, properties


class _Game:
    def __init__(self, record: Record, properties: list[Property]) -> None:
        self._record, self._properties = record, properties
        self._terms = {name: value.strip() for _, name, value in properties}
        self._size = DEFAULT_SIZE
        self._set_up: dict[Point, int] = {}
        self._turn: int | None = None  # unknown after set-up stones, unless PL gives it
        self._passes = 0  # since the last stone
        self._points_set = 0
        self._line = record.line
        self._warned: set[str] = set()

    def read(self) -> Record:
        record = self._record
        self._for_each(self._check)
        if self._terms.get("GM") not in _GOMOKU:
            self._refuse_go()
        self._for_each(self._add)
        if self._passes:
            self._warn("the closing passes are left out")
        black, white = ([s for s in self._set_up.items() if s[1] == colour] for colour in (0, 1))
        record.set_up = tuple(s for pair in zip_longest(black, white) for s in pair if s)
        if not record.moves:
            record.first = int(len(black) > len(white)) if self._turn is None else self._turn
        record.size = self._size
        return record

    def _for_each(self, take: Callable[[str, str], None]) -> None:
        for line, name, value in self._properties:
            self._line = line
            try:
                take(name, value.strip())
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None

    def _check(self, name: str, value: str) -> None:
        """Take what must be known before any point is read."""
        if name == "GM" and value not in (_GO, *_GOMOKU):
            raise InputError(f"this is SGF game {quote(value)}; Gomoku is 4")
        if _SWALLOWED_MOVE.search(value):
            raise InputError(f"{name} runs on into a move: it lacks a ], or CA is wrong")
        if name in _SAID_ONCE and value != self._terms[name]:
            self._warn(f"{name} is given twice; only the last one counts")
        if name == "SZ":
            if not (size := re.fullmatch(r"([0-9]{1,9})(?::([0-9]{1,9}))?", value)):
                raise InputError(f"{quote(value)} is not a size")
            self._size = (int(size[1]), int(size[2] or size[1]))

    def _refuse_go(self) -> None:
        moves: list[Point | None] = []
        given: list[Point] = []

        def collect(name: str, value: str) -> None:
            if name in _COLOURS:
                moves.append(self._move(value))
            elif name in ("AB", "AW") and value:
                given.append(self._point(value[-2:]))

        self._for_each(collect)
        if "SZ" not in self._terms:
            self._size = smallest_size([point for point in (*given, *moves) if point], (15, 19))
        if is_go(self._size, moves, self._terms):
            advice = "this looks like a game of Go; if it is Gomoku, give it GM[4]"
            raise InputError(f"line {self._record.line}: {advice}")

    def _add(self, name: str, value: str) -> None:
        record = self._record
        if name in _COLOURS:
            self._add_move(_COLOURS.index(name), self._move(value))
        elif name in ("AB", "AW", "AE"):
            self._add_stones(name, value)
        elif name == "PL" and value.upper() in _COLOURS:
            self._turn = self._turn if record.moves else _COLOURS.index(value.upper())
        elif name == "C":
            self._add_comment(value)
        elif name == "RU":
            record.rule = RULE_SPELLINGS.get(value.lower())
            record.may_continue = (
                bool(record.rule) and value.isdigit() and bool(int(value) & CONTINUOUS_BIT)
            )
            if value and not record.rule:
                self._warn(f"the unknown rule {quote(value)} is passed over")
        elif name == "PB":
            record.black = value
        elif name == "PW":
            record.white = value
        elif name == "RE":
            self._add_result(value)
        elif name == "TE" and value not in ("1", "2"):  # which are the standard's "good move"
            record.ending = value
            record.on_the_board = bool(re.search(rf"(^|win by ){FIVE_MADE}", value.lower()))
        elif _SKIPPED.fullmatch(name):
            record.skipped += (name,) * (name not in record.skipped)
        elif name not in _OF_THE_FILE:
            unknown = f"the unknown property {quote(name)}" if name else "text outside a property"
            self._warn(f"{unknown} is passed over")

    def _warn(self, text: str) -> None:
        if text not in self._warned and len(self._warned) < MAX_NAMED:
            self._warned.add(text)
            self._record.warnings += (f"line {self._line}: {text}",)

    def _add_result(self, value: str) -> None:
        for spellings, result in _RESULTS.items():
            if re.fullmatch(spellings, value.lower(), re.DOTALL):
                self._record.result = result
                return
        self._warn(f"the unknown result {quote(value)} is passed over")

    def _add_comment(self, value: str) -> None:
        comments, at = self._record.comments, len(self._record.moves)
        comments[at] = f"{comments[at]}\n{value}" if at in comments else value
        if len(comments[at]) > MAX_COMMENT_CHARS:
            raise InputError(f"comments go past the limit of {MAX_COMMENT_CHARS:,} characters")

    def _add_move(self, colour: int, point: Point | None) -> None:
        record = self._record
        if point is None:
            self._passes += 1
            return
        if self._turn is None:
            self._turn = colour if self._set_up else 0
        if self._passes and colour != self._turn:
            self._start_again("a player passes")
        elif colour != self._turn:
            raise InputError(f"move {len(record.moves) + 1} is not {_COLOURS[colour]}'s")
        record.first = record.first if record.moves else colour
        record.add(point)
        self._turn, self._passes = 1 - colour, 0

    def _start_again(self, cause: str) -> None:
        """Make set-up stones of the moves so far, since a record's colours take turns."""
        record = self._record
        if not record.moves:
            return
        self._warn(f"{cause}, so the moves before that count as set-up stones")
        for at, point in enumerate(record.moves):
            if point in self._set_up or point[0] >= self._size[0] or point[1] >= self._size[1]:
                raise InputError(f"the earlier move {_spelt(point)} is taken or off the board")
            self._set_up[point] = (record.first + at) % 2
        record.moves, record.comments, self._turn = [], {}, None

    def _add_stones(self, name: str, value: str) -> None:
        """Apply AB, AW or AE to a point, or to a rectangle such as ``aa:cc``."""
        if not value:
            return
        self._start_again(f"{name} changes the position")
        first, _, last = value.partition(":")
        (left, top), (right, bottom) = self._point(first), self._point(last or first)
        if not (left <= right < self._size[0] and top <= bottom < self._size[1]):
            raise InputError(f"{name}[{value}] is off the board")
        self._points_set += (right - left + 1) * (bottom - top + 1)
        if self._points_set > MAX_GAME_PLIES:
            raise InputError(f"a game sets up more than the limit of {MAX_GAME_PLIES:,} points")
        for point in product(range(left, right + 1), range(top, bottom + 1)):
            self._set_up.pop(point, None)
            if name != "AE":
                self._set_up[point] = _COLOURS.index(name[1])

    def _move(self, value: str) -> Point | None:
        passes = not value or (value.lower() == "tt" and max(self._size) < 20)
        return None if passes else self._point(value)

    def _point(self, value: str) -> Point:
        if max(self._size) <= 26:  # capitals are only for larger boards
            value = value.lower()
        if not re.fullmatch("[a-zA-Z]{2}", value):
            raise InputError(f"{quote(value)} is not a point")
        return ascii_letters.index(value[0]), ascii_letters.index(value[1])


def write_sgf(record: Record) -> str:
    assert record.size
    width, height = record.size
    code = RULE_CODES[record.rule or "freestyle"] | CONTINUOUS_BIT * record.may_continue
    facts = {
        "FF": "4",
        "GM": "4",
        "CA": "UTF-8",
        "RU": str(code) if record.rule or code else None,
        "SZ": str(width) if width == height else f"{width}:{height}",
        "PB": record.black,
        "PW": record.white,
        "RE": {BLACK_WINS: "B+1", WHITE_WINS: "W+1", DRAW: "0", None: None}[record.result],
        "TE": record.ending,
        "PL": _COLOURS[record.first] if record.set_up or record.first else None,
    }
    head = "".join(f"{name}[{_escaped(value)}]" for name, value in facts.items() if value)
    for colour, name in enumerate(("AB", "AW")):
        stones = "".join(_spelt(point) for point, each in record.set_up if each == colour)
        head += stones and name + stones
    comments = {
        at: "C[{}]".format("\n".join(map(_escaped, text.split("\n"))))
        for at, text in record.comments.items()
    }

    def node(number: int, point: Point) -> str:
        return f";{_COLOURS[(record.first + number - 1) % 2]}{_spelt(point)}"

    moves = "".join(
        "(" * (number in record.variations)
        + node(number, point)
        + record.judgements.get(number, "")
        + comments.get(number, "")
        for number, point in enumerate(record.moves, 1)
    )
    variations = "".join(  # each follows the rest of the game, which is its elder sibling
        ")\n({})".format("".join(node(*each) for each in enumerate(line, number)))
        for number, line in sorted(record.variations.items(), reverse=True)
    )
    return f"(;{head}{comments.get(0, '')}\n{moves}{variations})\n"


def _spelt(point: Point) -> str:
    return f"[{ascii_letters[point[0]]}{ascii_letters[point[1]]}]"


def _escaped(text: str) -> str:
    return re.sub(r"([\]\\])", r"\\\1", _UNWRITABLE.sub("?", text))

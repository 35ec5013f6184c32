"""The XML database of renju.net, whose games name their players and rule by id."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from html import escape
from itertools import islice
from xml.parsers import expat

from entrant.base.errors import InputError, printable, quote
from entrant.base.limits import MAX_COMMENT_CHARS, MAX_FILE_GAMES, MAX_NESTING
from entrant.base.unread import MAX_NAMED, hint
from entrant.engines.gomoku.notation import LETTERS, spell_game
from entrant.protocol.gomoku.records.record import (
    BLACK_WINS,
    DEFAULT_SIZE,
    DRAW,
    WHITE_WINS,
    Record,
)

MAX_DATABASE_BYTES = 256 << 20  # renju.net's own is near the usual limit on a file
MAX_TAGS = 10 * MAX_FILE_GAMES
MAX_TAG_BYTES = 10 * MAX_COMMENT_CHARS  # with the text that follows it

_USED = {"rule", "black", "white", "bresult"}  # of a game's attributes
_KNOWN = _USED | {
    "id",
    "publisher",
    "tournament",
    "round",
    "btime",
    "wtime",
    "opening",
    "alt",
    "swap",
}
_RULES = {"1": "renju", "2": "standard"}  # by a rule's category; the rest of it is the opening
_RESULTS = {"1": BLACK_WINS, "0": WHITE_WINS, "0.5": DRAW}
_misspelling = lru_cache(partial(hint, known=_USED))
_POINTS = {f"{letter}{y + 1}": (x, y) for x, letter in enumerate(LETTERS) for y in range(26)}


def is_rif(text: str) -> bool:
    return bool(re.match(r"\s*+<", text) and re.search(r"<database\b|<game\s[^<>]*bresult", text))


def room(start: bytes) -> int:
    return MAX_DATABASE_BYTES if b"<database" in start[:1000] else 0


def read_rif(data: bytes) -> list[Record]:
    if data.count(b"<game") - data.count(b"<games") > MAX_FILE_GAMES or data.count(b"<") > MAX_TAGS:
        raise InputError(f"more than the limit of {MAX_FILE_GAMES:,} games or {MAX_TAGS:,} tags")
    if long := re.search(rb"<[^<]{%d}" % MAX_TAG_BYTES, data):
        line = data.count(b"\n", 0, long.start()) + 1
        raise InputError(
            f"line {line}: a tag and its text pass the limit of {MAX_TAG_BYTES:,} bytes"
        )
    database = _Database()
    try:
        database.parser.Parse(_without_declaration(data), True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"line {error.lineno}: not valid XML: {cause}") from None
    except InputError as error:
        raise InputError(f"line {database.parser.CurrentLineNumber}: {error}") from None
    if not database.games:
        raise InputError("the database holds no game")
    return database.finish()


def _without_declaration(data: bytes) -> str:
    """Decode it as declared, since expat knows no Chinese or Japanese encoding."""
    from bs4.dammit import UnicodeDammit

    return re.sub(r"<\?xml\b[^>]*+>", "", UnicodeDammit(data).unicode_markup or "", count=1)


class _Database:
    def __init__(self) -> None:
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._open, self._close
        self.parser.CharacterDataHandler = self._add_text
        self.parser.EntityDeclHandler = self._refuse_entity
        self.games: list[Record] = []  # with ids for names and rules, until the end
        self._players: dict[str | None, str] = {}
        self._rules: dict[str | None, str] = {}
        self._path: list[str] = []
        self._text = ""

    def _refuse_entity(self, *_: object) -> None:
        raise InputError("a database may not declare entities")

    def _open(self, tag: str, fields: dict[str, str]) -> None:
        self._path.append(tag)
        if len(self._path) > MAX_NESTING:
            raise InputError(f"elements nest past the limit of {MAX_NESTING:,}")
        if tag == "player":
            name = f"{fields.get('name', '')} {fields.get('surname', '')}"
            self._players[fields.get("id", "")] = name.strip()
        elif tag == "rule" and fields.get("category") in _RULES:
            self._rules[fields.get("id", "")] = _RULES[fields["category"]]
        elif tag == "game":
            self._add_game(fields)
        elif self._path[-2:-1] == ["game"] and tag not in ("move", "info"):
            self._warn(f"the unknown element {quote(tag)} is passed over")
        elif self._path[-2:-1] == ["move"] or (tag == "move" and "game" not in self._path[-2:]):
            raise InputError(f"the element {quote(tag)} is out of place")
        elif self._path[-2:-1] == ["games"]:
            raise InputError(f"expected a game, found the element {quote(tag)}")
        self._text = ""

    def _add_game(self, fields: dict[str, str]) -> None:
        game = Record(self.parser.CurrentLineNumber, DEFAULT_SIZE, fields.get("rule"))
        game.black, game.white = fields.get("black"), fields.get("white")
        game.skipped = ("the tournaments, openings, swaps and notes",)
        self.games.append(game)
        for name in islice((name for name in fields if name not in _KNOWN), MAX_NAMED):
            self._warn(f"the unknown attribute {quote(name)} is passed over{_misspelling(name)}")
        result = fields.get("bresult", "").strip()
        game.result = _RESULTS.get(result.removesuffix(".0"))
        if result and not game.result:
            self._warn(f"the result {quote(result)} is not 1, 0.5 or 0")

    def _warn(self, text: str) -> None:
        game = self.games[-1]
        game.warnings = (*game.warnings[:9], f"line {self.parser.CurrentLineNumber}: {text}")

    def _add_text(self, text: str) -> None:
        if self._path[-1] == "move":
            self._text += text
            if len(self._text) > MAX_COMMENT_CHARS:
                raise InputError(f"moves go past the limit of {MAX_COMMENT_CHARS:,} characters")
        elif self._path[-1] == "game" and text.strip():
            self._warn(f"the text {quote(text.strip())} is passed over")

    def _close(self, tag: str) -> None:
        """Handle an XML end tag. A bad move spoils only its own game, not the whole database."""
        self._path.pop()
        for word in self._text.lower().split() if tag == "move" else ():
            game = self.games[-1]
            if word not in _POINTS:
                game.fault = f"move {len(game.moves) + 1}, {quote(word)} is not a point"
                break
            game.add(_POINTS[word])

    def finish(self) -> list[Record]:
        for game in self.games:
            if game.rule and game.rule not in self._rules:
                cause = f"the rule {quote(game.rule)} is not listed as renju or gomoku"
                game.warnings += (f"line {game.line}: {cause}",)
            game.rule = self._rules.get(game.rule)
            game.black, game.white = (self._players.get(n, n) for n in (game.black, game.white))
        return self.games


def write_rif(records: Sequence[Record]) -> str:
    names = dict.fromkeys(name for each in records for name in (each.black, each.white) if name)
    ids = {name: str(number) for number, name in enumerate(names, 1)}
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<database>", "<rules>"]
    lines += [f'<rule id="{n}" name="{rule}" category="{n}"/>' for n, rule in _RULES.items()]
    lines += ["</rules>", "<players>"]
    lines += [
        f'<player id="{n}" name="{escape(printable(name))}" surname=""/>' for name, n in ids.items()
    ]
    lines += ["</players>", "<games>"]
    for number, record in enumerate(records, 1):
        fields = {
            "id": number,
            "rule": next((n for n, rule in _RULES.items() if rule == record.rule), None),
            "black": ids.get(record.black or ""),
            "white": ids.get(record.white or ""),
            "bresult": next((n for n, result in _RESULTS.items() if result == record.result), None),
        }
        head = " ".join(f'{key}="{value}"' for key, value in fields.items() if value)
        moves = " ".join(spell_game([point]) for point in record.moves)
        lines += [f"<game {head}>", f"<move>{moves}</move>", "</game>"]
    return "\n".join([*lines, "</games>", "</database>\n"])

"""Decodes the Smart Game Format and splits it into tokens, for any game's reader."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.base.files import decode
from entrant.base.limits import MAX_COMMENT_CHARS, MAX_FILE_GAMES, MAX_NESTING

_NAME = "[A-Za-z][A-Za-z0-9]*+"  # boardspace.net has digits in names, which the standard does not
_TOKEN = re.compile(
    rf"([\s;]++)|([()])|({_NAME})?\s*+\[([^\]\\]*+(?:\\.[^\]\\]*+)*+)(\])?"
    rf"|{_NAME}|[^\s;()\[A-Za-z]++",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:\n|(.))")
_CHARSET = re.compile(rb"(?<![a-z])CA\s*+\[\s*+([-\w]{1,40})\s*+\]", re.IGNORECASE)
# Only the first node of a game has these properties.
_ROOT = re.compile(rb"(?=\(\s*+;[^;]{0,2000}?(?<![a-z])(?:GM|FF|CA|SZ)\[)", re.IGNORECASE)
# Windows' editors write these supersets under the older names.
_SUPERSETS = {"gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}


class Token(NamedTuple):
    """A parenthesis, a property's value, or else text that means nothing."""

    line: int
    name: str  # "(", ")", or a property's in capitals; empty for its further values, or other text
    value: str | None  # without its escapes; None unless it is a value that is closed


def decode_sgf(data: bytes) -> str:
    """Decode each game as its ``CA`` declares, since a character's second byte may be ``]``."""
    if data.count(b"(") > MAX_FILE_GAMES:
        raise InputError(f"more than the limit of {MAX_FILE_GAMES:,} games and variations")
    if data.startswith(codecs.BOM_UTF8) or data.isascii() or not _CHARSET.search(data):
        return decode(data)
    return "".join(map(_decode_game, _ROOT.split(data)))


def _decode_game(data: bytes) -> str:
    """A game that is not in the character set that it names is like one that names none."""
    if declared := _CHARSET.search(data):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(declared[1].decode()).name
            if declared[0].decode(name) == declared[0].decode():
                return re.sub("\r\n?", "\n", data.decode(_SUPERSETS.get(name, name)))
    return decode(data)


def tokens(text: str) -> Iterator[Token]:
    """Yield the tokens in order. Only a limit refuses text: readers decide what is too damaged."""
    line, counted, depth = 1, 0, 0
    for found in _TOKEN.finditer(text):
        if found[1]:
            continue
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        if found[5]:
            if len(value := found[4]) > MAX_COMMENT_CHARS:
                raise InputError(
                    f"line {line}: a value is over the limit of {MAX_COMMENT_CHARS:,} characters"
                )
            value = _ESCAPE.sub(r"\1", value) if "\\" in value else value
            yield Token(line, (found[3] or "").upper(), value)
            continue
        depth = max(depth + (found[2] == "(") - (found[2] == ")"), 0)
        if depth > MAX_NESTING:
            raise InputError(f"line {line}: variations nest past the limit of {MAX_NESTING:,}")
        yield Token(line, found[2] or "", None)

"""Decodes the Smart Game Format and splits it into tokens, for any game's reader."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from entrant.base.errors import InputError, quote
from entrant.base.files import FilePath, decode
from entrant.base.limits import MAX_COMMENT_CHARS, MAX_FILE_GAMES, MAX_NESTING
from entrant.base.unread import warn

# The standard has no digits in names, but boardspace.net has P0 and Renju servers have 5A.
_NAME = "(?:5A|[A-Za-z])[A-Za-z0-9]*+"
_TOKEN = re.compile(
    rf"([\s;]++)|([()])|({_NAME})?\s*+\[([^\]\\]*+(?:\\.[^\]\\]*+)*+)(\])?"
    rf"|{_NAME}|[^\s;()\[A-Za-z]++",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:\n|(.))")
_CHARSET = re.compile(rb"(?<![a-z])CA\s*+\[\s*+([-\w ]{1,40}+)\s*+\]", re.IGNORECASE)
# Only the first node of a game has these properties.
_ROOT = re.compile(rb"\((?=\s*+;[^;]{0,2000}?(?i:(?<![a-z])(?:GM|FF|CA|SZ))\[)")
# Windows' editors write these supersets under the older names.
_SUPERSETS = {"gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}


class Token(NamedTuple):
    """A parenthesis, a property's value, or else text that means nothing."""

    line: int
    name: str  # "(", ")", or a property's in capitals; empty for its further values, or other text
    value: str | None  # without its escapes; None unless it is a value that is closed


def decode_sgf(data: bytes, path: FilePath = "SGF") -> str:
    """Decode each game as its ``CA`` declares, since a character's second byte may be ``]``."""
    if data.count(b"(") > MAX_FILE_GAMES:
        raise InputError(f"more than the limit of {MAX_FILE_GAMES:,} games and variations")
    if data.startswith(codecs.BOM_UTF8) or data.isascii() or not _CHARSET.search(data):
        return decode(data)
    return "(".join(_decode_game(game, path) for game in _ROOT.split(data))


def _decode_game(data: bytes, path: FilePath) -> str:
    """Decode a game by the character set that it names, or by guessing if that fails."""
    if (declared := _CHARSET.search(data)) and not _is_saved_again(data):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(declared[1].decode()).name
            if declared[0].decode(name) == declared[0].decode():
                return decode(data.decode(_SUPERSETS.get(name, name)).encode())
        warn(f"{path}: cannot be decoded as {quote(declared[0].decode())}, so names may be garbled")
    return decode(data)


def _is_saved_again(data: bytes) -> bool:
    """Tell whether an editor has converted the file to UTF-8 and left its old CA property.

    Valid UTF-8 characters of three bytes prove that.
    """
    with suppress(UnicodeDecodeError):
        return bool(re.search("[^\0-\u07ff]", data.decode()))
    return False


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

"""Splits text in the Smart Game Format into tokens, for any game's reader."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NAME = "[A-Za-z][A-Za-z0-9]*+"  # boardspace.net has digits in names, which the standard does not
_TOKEN = re.compile(rf"([()])|({_NAME})?\s*+\[((?:[^\]\\]|\\.)*+)(\])?|{_NAME}|\s++", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Token(NamedTuple):
    """A parenthesis, a property's value, or else text that means nothing."""

    line: int
    name: str  # "(", ")", or a property's in capitals; empty for its further values, or other text
    value: str | None  # without its escapes; None unless it is a value that is closed


def tokens(text: str) -> Iterator[Token]:
    """Yield the tokens in order. No text is refused: readers decide what is too damaged."""
    line, counted = 1, 0
    for found in _TOKEN.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        if found[4]:
            yield Token(line, (found[2] or "").upper(), _ESCAPE.sub(r"\1", found[3]))
        else:
            yield Token(line, found[1] or "", None)

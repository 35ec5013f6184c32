"""The lines of the formats that are plain text."""

import re
from collections.abc import Iterator

Line = tuple[int, str]  # its number, from 1, and its text


def filled_lines(text: str) -> Iterator[Line]:
    """Yield the lines that are not blank, one at a time, so that a limit can stop a reader."""
    number, counted = 1, 0
    for found in re.finditer(r"\S[^\n]*+", text):
        number, counted = number + text.count("\n", counted, found.start()), found.start()
        yield number, found[0].rstrip()

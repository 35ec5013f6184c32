"""Points as text: ``7,7`` counts from 0, as the protocol does; ``h8`` is the same point."""

import re

from entrant.base.errors import IllegalMoveError, quote

Point = tuple[int, int]  # the column x and the row y, each counted from 0

LETTERS = "abcdefghijklmnopqrstuvwxyz"
_POINT = r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})|([a-z])([0-9]{1,2})"


def parse_point(text: str) -> Point:
    """Read a point in either notation. Raises IllegalMoveError for any other text.

    >>> parse_point("7,8"), parse_point("h9")
    ((7, 8), (7, 8))
    """
    found = re.fullmatch(_POINT, text.strip().lower())
    if not found:
        raise IllegalMoveError(f"{quote(text)} is not a point such as 7,7")
    if found[3]:
        return LETTERS.index(found[3]), int(found[4]) - 1
    return int(found[1]), int(found[2])


def split_points(text: str) -> list[str]:
    """Split a list of moves into single points. Whatever is no point is an item too.

    >>> split_points("h8h7 7,5")
    ['h8', 'h7', '7,5']
    """
    return re.findall(r"[a-zA-Z][0-9]+|\S+", text)


def spell(point: Point) -> str:
    """Write a point as a move, as the protocol does.

    >>> spell((7, 8))
    '7,8'
    """
    return f"{point[0]},{point[1]}"


def spell_game(points: list[Point]) -> str:
    """Write moves in pos notation, or as ``spell`` does if a point lies beyond the letter z.

    >>> spell_game([(7, 7), (8, 8)])
    'h8i9'
    """
    if any(x >= len(LETTERS) for x, _ in points):
        return " ".join(map(spell, points))
    return "".join(f"{LETTERS[x]}{y + 1}" for x, y in points)


def mirrored(point: Point, size: Point, symmetry: int) -> Point:
    """Return a point's image under one of the ``symmetries`` of a board's width and height.

    Bit 0 of ``symmetry`` mirrors x, bit 1 mirrors y, and bit 2 then swaps them.

    >>> mirrored((0, 2), (15, 15), 1)
    (14, 2)
    """
    x = size[0] - 1 - point[0] if symmetry & 1 else point[0]
    y = size[1] - 1 - point[1] if symmetry & 2 else point[1]
    return (y, x) if symmetry & 4 else (x, y)


def symmetries(size: Point) -> range:
    """Return the numbers of a board's symmetries: 0 to 7 if it is square, or else 0 to 3."""
    return range(8 if size[0] == size[1] else 4)

"""Points as text: ``7,7`` counts from 0, as the protocol does; ``h8`` is the same point."""

import re

from entrant.base.errors import IllegalMoveError, quote

Point = tuple[int, int]

LETTERS = "abcdefghijklmnopqrstuvwxyz"
_POINT = r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})|([a-z])([0-9]{1,2})"


def parse_point(text: str) -> Point:
    found = re.fullmatch(_POINT, text.strip().lower())
    if not found:
        raise IllegalMoveError(f"{quote(text)} is not a point such as 7,7")
    if found[3]:
        return LETTERS.index(found[3]), int(found[4]) - 1
    return int(found[1]), int(found[2])


def split_points(text: str) -> list[str]:
    """``h8h7 i9`` or ``7,7 7,6`` as single points. Whatever is no point is an item too."""
    return re.findall(r"[a-zA-Z][0-9]+|\S+", text)


def spell(point: Point) -> str:
    return f"{point[0]},{point[1]}"


def spell_game(points: list[Point]) -> str:
    """In pos notation, unless a point lies beyond its last letter."""
    if any(x >= len(LETTERS) for x, _ in points):
        return " ".join(map(spell, points))
    return "".join(f"{LETTERS[x]}{y + 1}" for x, y in points)


def mirrored(point: Point, size: Point, symmetry: int) -> Point:
    """Symmetries 0 to 3 fit any board, and 4 to 7 a square one."""
    x = size[0] - 1 - point[0] if symmetry & 1 else point[0]
    y = size[1] - 1 - point[1] if symmetry & 2 else point[1]
    return (y, x) if symmetry & 4 else (x, y)


def symmetries(size: Point) -> range:
    return range(8 if size[0] == size[1] else 4)

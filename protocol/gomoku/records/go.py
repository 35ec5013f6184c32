"""Tells Go from Gomoku, since Renju editors give their SGF the number of Go, or none."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from entrant.base.errors import InputError
from entrant.engines.gomoku.board import FIVE_MADE, Board
from entrant.engines.gomoku.notation import Point, spell

_GO_SIZES = ((9, 9), (13, 13), (19, 19))
_COUNTED = {"TB": ".", "TW": ".", "RE": r"(?i)[BW]\+(?![01](\.0)?$)[0-9]"}  # territory, or a margin
_EVENED = {"KM": r".*[1-9]", "HA": r"[2-9]"}  # komi, or a handicap


def is_go(size: Point, moves: Sequence[Point | None], terms: Mapping[str, str]) -> bool:
    """Judge by the moves, with None for a pass, and by the properties in ``terms``."""
    stones = [move for move in moves if move]
    if _refills_a_capture(size, stones):
        return True
    if _ends_with_a_five(size, stones):
        return False
    counted, evened = (
        any(re.match(value, terms.get(name, "")) for name, value in signs.items())
        for signs in (_COUNTED, _EVENED)
    )
    if counted:
        return True
    if size not in _GO_SIZES:  # editors made for Go write their komi in any game
        return evened and moves[-2:] == [None, None]
    centre = size[0] // 2  # renju's first three stones lie around it, and Go's near the corners
    central = all(abs(x - centre) <= 2 and abs(y - centre) <= 2 for x, y in stones[:3])
    return evened or None in moves or not stones or not central or size == _GO_SIZES[0]


def _refills_a_capture(size: Point, stones: Sequence[Point]) -> bool:
    """Tell whether the first point that is played twice had no empty neighbour left."""
    played: set[Point] = set()
    for x, y in stones:
        if (x, y) in played:
            around = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
            return all(p in played for p in around if 0 <= p[0] < size[0] and 0 <= p[1] < size[1])
        played.add((x, y))
    return False


def _ends_with_a_five(size: Point, stones: Sequence[Point]) -> bool:
    with suppress(InputError):
        return Board(" ".join(map(spell, stones)), size=size).ending == FIVE_MADE
    return False

"""A NERO field as text."""

from entrant.engines.nero.rules import BLUE, RED, is_standing
from entrant.engines.nero.world import World

_COLUMNS, _ROWS, _SIDE = 64, 32, 800


def draw_field(world: World) -> str:
    """Draw the field as text.

    North is up. ``b`` and ``r`` are units that were not shot dead, and ``*`` is both.
    """
    rows = [["."] * _COLUMNS for _ in range(_ROWS)]
    rows[_ROWS // 2][_COLUMNS * 3 // 8 : _COLUMNS * 5 // 8] = "=" * (_COLUMNS // 4)
    for side, mark in (BLUE, "b"), (RED, "r"):
        for unit in world.units(side):
            row, column = (
                rows[int((_SIDE - unit.y) * _ROWS / _SIDE)],
                int(unit.x * _COLUMNS / _SIDE),
            )
            if is_standing(unit):
                row[column] = "*" if row[column] in "br*" and row[column] != mark else mark
    return "\n".join("".join(row) for row in rows)

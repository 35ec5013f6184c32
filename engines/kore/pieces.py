"""What a State tells of its pieces."""

from typing import NamedTuple


class Shipyard(NamedTuple):
    """A shipyard and its garrison. ``cell`` is row * size + column, with row 0 in the north.

    ``age`` is the turns for which its owner has held it, and ``spawn_limit`` is in ships a turn.
    """

    id: str
    owner: int
    cell: int
    ships: int
    age: int
    spawn_limit: int


class Fleet(NamedTuple):
    """A fleet in flight. ``cargo`` is in kore, and ``plan`` is what is left of its flight plan.

    ``heading`` is 0 for north, 1 for east, 2 for south and 3 for west.
    """

    id: str
    owner: int
    cell: int
    cargo: float
    ships: int
    heading: int
    plan: str

"""What a State tells of its pieces. A cell is row * size + column, with row 0 in the north."""

from typing import NamedTuple


class Shipyard(NamedTuple):
    id: str
    owner: int
    cell: int
    ships: int
    age: int
    spawn_limit: int


class Fleet(NamedTuple):
    id: str
    owner: int
    cell: int
    cargo: float
    ships: int
    heading: int  # 0 north, 1 east, 2 south, 3 west
    plan: str

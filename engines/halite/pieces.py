"""What a State tells of its pieces and of its last turn."""

from typing import NamedTuple


class Ship(NamedTuple):
    """A ship on the map. ``cargo`` is in halite, and ``inspired`` holds for the next turn."""

    id: int
    owner: int
    x: int
    y: int
    cargo: int
    inspired: bool = False


class Dropoff(NamedTuple):
    """A dropoff on the map, with the halite that has been ``deposited`` there."""

    id: int
    owner: int
    x: int
    y: int
    deposited: int = 0


class Player(NamedTuple):
    """A player's standing. ``shipyard`` is x and y, ``ships`` is a count, and amounts are halite.

    ``score`` is the bank, or 0 once it is out or ejected. ``mined`` is what its ships have taken
    from cells, and ``bonus`` what inspiration has added to that.
    """

    shipyard: tuple[int, int]
    bank: int
    ships: int
    score: int
    ejected: bool
    last_turn_alive: int
    deposited: int
    mined: int
    bonus: int


class Event(NamedTuple):
    """An accepted order (``g``, ``c`` or a direction), a warning or a happening.

    The warnings are ``unpaid``, whose amount is the fare, ``self-collision`` and ``cut-short``.
    The happenings are ``built``, ``spawned`` and ``wrecked``, whose amount is the cargo.
    """

    kind: str
    player: int
    ship: int
    x: int
    y: int
    amount: int

    @property
    def warning(self) -> str | None:
        """The warning in words, or None if the event is not a warning."""
        place = f"({self.x}, {self.y})"
        if self.kind == "unpaid":
            return f"ship {self.ship} cannot pay {self.amount} to leave {place}, so it stays"
        if self.kind == "self-collision":
            return f"its own ships collide at {place}"
        if self.kind == "cut-short":
            return "a 'c' has no ship number, so the rest of the line is ignored"
        return None

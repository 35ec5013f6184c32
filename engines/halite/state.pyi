from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from typing_extensions import disjoint_base

from entrant.engines.halite.pieces import Dropoff, Event, Player, Ship

@disjoint_base
class State:
    """A game between turns. The map wraps; x grows to the east and y to the south."""

    me: int  # the player whose view this is
    def __init__(
        self,
        halite: Sequence[Sequence[int]],
        shipyards: Sequence[tuple[int, int]],
        constants: Mapping[str, object] | None = None,
        *,
        seed: int = 0,
    ) -> None:
        """``halite`` is by y, then x. ``seed`` breaks the last ties of ``ranks``."""

    @property
    def constants(self) -> dict[str, Any]:
        """Under the official names. MAX_TURNS is this game's length."""

    @property
    def seed(self) -> int: ...
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def turn(self) -> int:
        """The next to be played, from 1."""

    @property
    def over(self) -> bool: ...
    @property
    def halite_left(self) -> int:
        """On the map."""

    @property
    def faults(self) -> list[str | None]:
        """Why each player was ejected by the last ``step``, if it was."""

    def copy(self) -> State: ...
    def __deepcopy__(self, memo: object) -> State: ...
    def halite(self) -> list[list[int]]: ...
    def halite_at(self, x: int, y: int) -> int: ...
    def neighbour(self, x: int, y: int, direction: str) -> tuple[int, int]: ...
    def distance(self, a: tuple[int, int], b: tuple[int, int]) -> int: ...
    def players(self) -> list[Player]: ...
    def ships(self, player: int | None = None) -> list[Ship]: ...
    def dropoffs(self, player: int | None = None) -> list[Dropoff]: ...
    def events(self) -> list[Event]:
        """Of the last ``step``."""

    def touched(self) -> list[tuple[int, int, int]]:
        """x, y and halite of each cell that the protocol reports after the last ``step``."""

    def contacts(self, player: int) -> int:
        """How many of its ships are within two cells of a rival's ship or structure."""

    def ranks(self) -> list[int]:
        """From 1, with no ties."""

    def set_halite(self, cells: Iterable[tuple[int, int, int]]) -> None: ...
    def arrange(
        self, turn: int, banks: Sequence[int], ships: Iterable[Ship], dropoffs: Iterable[Dropoff]
    ) -> State:
        """A copy of the map with these pieces in place of its own."""

    def check(self, orders: str) -> list[str]:
        """The warnings that this line of ``me`` would draw; IllegalMoveError if it would eject."""

    def eject(self, player: int) -> None: ...
    def halt(self) -> None:
        """End the game now."""

    def step(self, orders: Sequence[str | None], spawn_order: Sequence[int] | None = None) -> None:
        """Play a turn, given each player's line. None, or a faulty line, ejects its player.

        From this turn on, new ships are numbered in ``spawn_order``; by default, last player first.
        """

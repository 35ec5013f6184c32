from collections.abc import Mapping, Sequence
from typing import Any

from typing_extensions import disjoint_base

from entrant.engines.kore.pieces import Fleet, Shipyard

def longest_plan(ships: int) -> int:
    """How many characters of its flight plan a fleet of this size keeps."""

@disjoint_base
class State:
    """A board between turns. Who is out, and the rewards, belong to a ``Game``."""

    me: int  # the player whose view this is
    overage: float  # the seconds left in its bank of time
    def __init__(
        self, observation: Mapping[str, Any], configuration: Mapping[str, Any] | None = None
    ) -> None:
        """Both as Kaggle gives them. Each player's pieces are taken to be listed oldest first."""

    @property
    def configuration(self) -> dict[str, Any]: ...
    @property
    def size(self) -> int: ...
    @property
    def turn(self) -> int:
        """Kaggle's ``step``, from 0."""

    @property
    def steps_left(self) -> int: ...
    def copy(self) -> State: ...
    def __deepcopy__(self, memo: object) -> State: ...
    def kore(self) -> list[float]: ...
    def banks(self) -> list[float]: ...
    def forces(self) -> list[tuple[int, int, int]]:
        """Each player's counts of shipyards, fleets and ships."""

    def neighbour(self, cell: int, direction: str) -> int: ...
    def distance(self, a: int, b: int) -> int: ...
    def shipyards(self, player: int | None = None) -> list[Shipyard]: ...
    def fleets(self, player: int | None = None) -> list[Fleet]: ...
    def observation(self) -> dict[str, Any]: ...
    def check(self, actions: Mapping[str, Any]) -> dict[str, str]:
        """The orders of ``me`` in plain spelling, without those that name no shipyard of its own.

        Raises IllegalMoveError for one that would abort an official episode.
        """

    def step(self, actions: Sequence[object] | None = None) -> None:
        """Play a turn, given each player's dict of actions. If it raises, nothing has changed."""

    def project(self, count: int) -> list[State]:
        """The next boards, if nobody gives an order."""

    def remove(self, player: int) -> None:
        """Take its pieces and its bank away."""

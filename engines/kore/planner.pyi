from collections.abc import Callable, Mapping, Sequence

from typing_extensions import disjoint_base

from entrant.engines.core.clock import Deadline
from entrant.engines.kore.state import State, Strategy

FEATURES: int

@disjoint_base
class Planner(Strategy):
    """For boards of this state's size. ``settings`` must name all of both bots', within range."""

    def __new__(
        cls, state: State, settings: Mapping[str, float], *, gravity: bool = False
    ) -> Planner: ...
    def plan(
        self,
        state: State,
        deadline: Deadline | None = None,
        scorer: Callable[[list[list[float]]], Sequence[float]] | None = None,
    ) -> dict[str, str]:
        """The actions of ``state.me``. Past the deadline, shipyards only spawn or do their duties.

        ``scorer`` gets a row of FEATURES for each of a shipyard's candidates, and scores each.
        """

    def layers(self, state: State) -> list[tuple[list[float], list[float]]]:
        """The gravity and the danger level of each cell, for each turn from the next."""

from collections.abc import Mapping

from typing_extensions import disjoint_base

from entrant.engines.halite.state import State

@disjoint_base
class Planner:
    """Plays ``state.me`` through one game. ``settings`` must be whole, and within their ranges."""

    def __new__(cls, state: State, settings: Mapping[str, float]) -> Planner: ...
    def plan(self, state: State) -> str:
        """This turn's orders. It learns from the turns that it has seen."""

    def adopt(self, settings: Mapping[str, float]) -> None:
        """Go on with other settings."""

    def habits(self, player: int) -> list[float]:
        """The weights by which it now foretells that player's moves."""

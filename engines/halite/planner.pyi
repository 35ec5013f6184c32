from collections.abc import Iterable, Mapping, Sequence

from typing_extensions import Buffer, disjoint_base

from entrant.engines.halite.state import State, Strategy

NET_SHAPES: dict[str, tuple[int, ...]]

@disjoint_base
class Planner(Strategy):
    """Plays ``state.me`` through one game. ``settings`` must be whole, and within their ranges."""

    def __new__(
        cls, state: State, settings: Mapping[str, float], net: Buffer | None = None
    ) -> Planner: ...
    def plan(self, state: State) -> str:
        """This turn's orders. It learns from the turns that it has seen."""

    def adopt(self, settings: Mapping[str, float]) -> None:
        """Go on with other settings."""

    def adopt_net(self, net: Buffer | None) -> None: ...
    def explore(self, state: State, seed: int) -> tuple[str, bytes]: ...
    def habits(self, player: int) -> list[float]:
        """The weights by which it now predicts that player's moves."""

def safe_orders(
    state: State,
    worths: Iterable[Sequence[float]],
    spawn_worth: float = 0.0,
    last_call: float = 0.0,
) -> str: ...

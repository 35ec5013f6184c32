from collections.abc import Callable

from typing_extensions import disjoint_base

from entrant.engines.core.environment import Environment
from entrant.engines.halite.state import State, Strategy

@disjoint_base
class HaliteEnvironment(Environment):
    def __new__(
        cls, start: State, ships: int, avoid_collisions: bool = False
    ) -> HaliteEnvironment: ...
    def use(self, strategy_for: Callable[[State, bool], Strategy]) -> None: ...

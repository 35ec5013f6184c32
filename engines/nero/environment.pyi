from collections.abc import Sequence

from typing_extensions import disjoint_base

from entrant.engines.core.environment import Environment
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.world import World

SPEEDS: tuple[float, ...]
TURNS: tuple[float, ...]
TRIGGERS: tuple[float, ...]

@disjoint_base
class NeroEnvironment(Environment):
    def __new__(cls, rules: int, max_ticks: int = 0) -> NeroEnvironment: ...
    def use(self, brains: Sequence[Brain], fixed: Sequence[bool]) -> None: ...
    def snapshot(self) -> World: ...

from typing_extensions import disjoint_base

from entrant.engines.core.environment import Environment
from entrant.engines.kore.state import State, Strategy

class Miner(Strategy): ...

@disjoint_base
class KoreEnvironment(Environment):
    def __new__(cls, start: State, shipyards: int) -> KoreEnvironment: ...
    def use(self, strategy: Strategy) -> None: ...

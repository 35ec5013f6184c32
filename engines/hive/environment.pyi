from typing_extensions import disjoint_base

from entrant.engines.core.environment import Environment
from entrant.engines.hive.board import Board

@disjoint_base
class HiveEnvironment(Environment):
    def __new__(cls, start: Board, max_moves: int, opening: int = 0) -> HiveEnvironment: ...

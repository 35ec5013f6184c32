from typing_extensions import disjoint_base

from entrant.engines.core.environment import Environment
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.planes import Planes

@disjoint_base
class GomokuEnvironment(Environment):
    def __new__(cls, start: Board, planes: Planes, opening: int = 0) -> GomokuEnvironment: ...

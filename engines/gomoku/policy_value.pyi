from collections.abc import Callable
from typing import final

from typing_extensions import disjoint_base

from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import Evaluator
from entrant.engines.gomoku.network import Network
from entrant.engines.gomoku.planes import Planes

@disjoint_base
class PolicyValue:
    @property
    def everywhere(self) -> bool: ...

@final
class EvaluatorPolicyValue(PolicyValue):
    def __init__(self, evaluator: Evaluator) -> None: ...

@final
class CallbackPolicyValue(PolicyValue):
    def __init__(
        self,
        net: Callable[[bytes, tuple[int, int], int], tuple[object, float | None]],
        planes: Planes,
    ) -> None: ...
    def judge(self, board: Board) -> tuple[list[float], float | None]: ...

@final
class NetworkPolicyValue(PolicyValue):
    def __init__(
        self, network: Network, policy: int, value: int | None, probabilities: bool, for_black: bool
    ) -> None: ...
    @property
    def network(self) -> Network: ...
    def judge(self, board: Board) -> tuple[list[float], float | None]: ...

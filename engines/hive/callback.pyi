from collections.abc import Callable
from typing import final

from entrant.engines.hive.board import Board
from entrant.engines.hive.evaluator import Evaluator

FEATURES: int

def features(board: Board, mover_first: bool = False) -> list[float]: ...

@final
class CallbackEvaluator(Evaluator):
    def __init__(self, value: Callable[[bytes], float], mover_first: bool) -> None: ...

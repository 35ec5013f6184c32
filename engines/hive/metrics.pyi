from collections.abc import Sequence
from typing import TypedDict, final, type_check_only

from entrant.engines.hive.board import Board
from entrant.engines.hive.evaluator import Evaluator

BUG_NAMES: tuple[str, ...]
PIECE_METRICS: tuple[str, ...]
ORIGINAL_METRICS: tuple[str, ...]
BOARD_METRICS: tuple[str, ...]

@type_check_only
class _Metrics(TypedDict):
    pieces: list[list[list[int]]]
    board: list[list[int]]

def metrics_of(board: Board, extended: bool) -> _Metrics: ...

@final
class MetricEvaluator(Evaluator):
    def __init__(
        self,
        start: Sequence[Sequence[float]],
        end: Sequence[Sequence[float]],
        board: Sequence[float] | None = None,
    ) -> None: ...
    def white_score(self, board: Board) -> float: ...

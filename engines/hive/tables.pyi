from typing import final

from typing_extensions import Buffer

from entrant.engines.hive.board import Board
from entrant.engines.hive.evaluator import Evaluator

TABLE_SHAPES: dict[str, tuple[int, ...]]
ENTRIES_PER_POSITION: int

def entries(board: Board) -> list[int]: ...

@final
class TableEvaluator(Evaluator):
    def __init__(self, weights: Buffer) -> None: ...

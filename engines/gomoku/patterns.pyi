from typing import final

from _typeshed import ReadableBuffer

from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import Evaluator

VALUE_SHAPES: dict[str, tuple[int, ...]]
RANK_SHAPES: dict[str, tuple[int, ...]]

@final
class PatternEvaluator(Evaluator):
    def __init__(self, values: ReadableBuffer, ranks: ReadableBuffer) -> None: ...

def is_quiet(board: Board) -> bool: ...
def value_entries(board: Board) -> bytes: ...
def rank_entries(board: Board, move: str) -> bytes: ...

from typing_extensions import disjoint_base

from entrant.engines.hive.board import Board

@disjoint_base
class Evaluator:
    def evaluate(self, board: Board) -> int: ...
    def raise_any_failure(self) -> None: ...

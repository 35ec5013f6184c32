from typing_extensions import disjoint_base

from entrant.engines.hive.board import Board

@disjoint_base
class Evaluator:
    def for_one_thread(self) -> Evaluator:
        """Itself, or a twin if it remembers the last position."""

    def evaluate(self, board: Board) -> int: ...
    def raise_any_failure(self) -> None: ...

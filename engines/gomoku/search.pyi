from typing import final

from entrant.engines.core.clock import Deadline
from entrant.engines.core.table import HashTable
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import Evaluator

MAX_DEPTH: int

@final
class Searcher:
    def __new__(
        cls, hashes: HashTable, evaluator: Evaluator, settings: dict[str, int]
    ) -> Searcher: ...
    @property
    def nodes(self) -> int: ...
    @property
    def spent(self) -> bool: ...
    def clear(self) -> None: ...
    def start(
        self, board: Board, deadline: Deadline, nodes: int = 0
    ) -> tuple[int, int, list[str]]: ...
    def deepen(self, depth: int, rank: int, guess: int) -> tuple[int, list[str]] | None: ...
    def prove(self, least_nodes: int = 0) -> tuple[int, list[str]] | None: ...

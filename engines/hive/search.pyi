from collections.abc import Callable
from typing import final

from entrant.engines.core.clock import Deadline
from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.hive.board import Board
from entrant.engines.hive.evaluator import Evaluator

WIN_SCORE: int
MAX_DEPTH: int
PLIES_TO_SETTLE: int

@final
class SharedState: ...

@final
class Searcher:
    def __init__(
        self, hashes: TranspositionTable, settings: dict[str, int], team: SharedState | None = None
    ) -> None: ...
    def clear(self) -> None: ...
    def clear_count(self) -> None: ...
    @property
    def nodes(self) -> int: ...
    def search(
        self,
        board: Board,
        evaluator: Evaluator,
        deadline: Deadline,
        *,
        depth: int = 0,
        nodes: int = 0,
        noise: int = 0,
        seed: int = 0,
        helper: bool = False,
        report: Callable[[int, int, list[str]], object] | None = None,
    ) -> tuple[int, int, list[str]]: ...
    def start(
        self,
        board: Board,
        evaluator: Evaluator,
        deadline: Deadline,
        nodes: int = 0,
        noise: int = 0,
        seed: int = 0,
    ) -> tuple[int, int, list[str]]: ...
    @property
    def spent(self) -> bool: ...
    def limit(self, nodes: int) -> None: ...
    def tell(self, watch: Callable[[str, str], None] | None) -> None: ...
    def moves(self) -> list[str]: ...
    def restrict(self, moves: list[str]) -> None: ...
    def deepen(self, depth: int, guess: int) -> tuple[int, list[str]] | None: ...
    def prove(self, depth: int, last: int) -> tuple[int, list[str]] | None: ...

from entrant.engines.core.clock import Deadline
from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.hive.board import Board

def fastest_win(
    board: Board,
    hashes: TranspositionTable,
    within: int,
    deadline: Deadline,
    nodes: int,
) -> tuple[int, str] | None: ...
def defences(board: Board, hashes: TranspositionTable) -> list[tuple[int, str]]: ...

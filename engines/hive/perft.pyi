from entrant.engines.core.clock import Deadline
from entrant.engines.hive.board import Board

MAX_PERFT_DEPTH: int

def perft(board: Board, depth: int, deadline: Deadline | None = None) -> int | None: ...

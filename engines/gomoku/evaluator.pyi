from typing_extensions import disjoint_base

from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point

SCORE_PER_LOGIT: int
RANK_PER_LOGIT: int
SWING_PER_DOUBLING: int
SWING_LIMIT: int
WIN_SCORE: int
PROVEN_SCORE: int

@disjoint_base
class Evaluator:
    def evaluate(self, board: Board) -> int: ...
    def swings(self, board: Board) -> tuple[int, int]: ...
    def rank_of(self, board: Board, point: Point) -> int: ...

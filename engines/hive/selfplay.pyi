from collections.abc import Sequence

from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.hive.evaluator import Evaluator
from entrant.engines.hive.search import Searcher

RANDOM_MOVE: int
UNSEARCHED: int

def play_game(
    game_type: str,
    sides: Sequence[tuple[Searcher, Evaluator, TranspositionTable]],
    *,
    seed: int,
    nodes: int,
    opening_plies: int,
    max_plies: int,
    exploration: float = 0.0,
) -> tuple[list[int], list[int], float]:
    """Each position's move and score, and White's points. A proven win ends it, with no move.

    The opening is played at random, and so is a share of the later moves, ``exploration``.
    """

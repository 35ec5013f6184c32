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
    start: Sequence[int] = (),
) -> tuple[list[int], list[int], float]:
    """Each position's move and score, and White's points. A proven win ends it, with no move.

    The game begins with the move codes ``start``. Up to ``opening_plies`` it is played at random,
    and so is a share of the later moves, ``exploration``.
    """

def search_again(
    game_type: str,
    side: tuple[Searcher, Evaluator, TranspositionTable],
    moves: Sequence[int],
    scores: Sequence[int],
    *,
    nodes: int,
) -> tuple[list[int], list[int]]:
    """Return a game of ``play_game`` with new scores. Its opening and its proofs stay as they are.

    ``RANDOM_MOVE`` then marks each move that this search would not play, and each new proof.
    """

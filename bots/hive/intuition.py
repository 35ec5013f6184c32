"""What a weak Hive player sees at a glance."""

from collections.abc import Callable

from entrant.bots.fallible import Skill
from entrant.bots.whole_lines import UNANNOUNCED_SCORE
from entrant.engines.hive.board import Board
from entrant.engines.hive.evaluator import Evaluator

SKILLS = {
    0: Skill(depth=0, choices=16, doubt=400, lapses=1),
    10: Skill(depth=0, choices=10, doubt=200, lapses=1),
    30: Skill(depth=0.8, choices=6, doubt=115, lapses=0.35),
    50: Skill(depth=1.6, choices=4, doubt=80, lapses=0.16),
    70: Skill(depth=2.5, choices=4, doubt=52, lapses=0.05),
    80: Skill(depth=5, choices=3, doubt=30, lapses=0),
    100: Skill(depth=12, choices=2, doubt=8, lapses=0),
}


class HiveIntuition:
    """Judges the position after each move. It tries no reply, so it is always careless."""

    def __init__(self, evaluator_for: Callable[[str], Evaluator]) -> None:
        self._evaluator_for = evaluator_for

    def glance(self, board: Board, *, careless: bool) -> dict[str, int]:
        evaluator, mover, after = self._evaluator_for(board.game_type), board.to_move, board.copy()
        scores = {}
        for move in board.legal_moves():
            after.play(move)
            if after.winner is not None:
                scores[move] = UNANNOUNCED_SCORE if after.winner == mover else -UNANNOUNCED_SCORE
            elif after.over or after.occurrences > 1:  # so that it does not shuffle when ahead
                scores[move] = 0
            else:
                scores[move] = -evaluator.evaluate(after)
            after.undo()
        return scores

    def distraction(self, board: Board) -> float:
        return 1.0

"""What a weak Gomoku player sees at a glance, and what it overlooks."""

from collections.abc import Callable
from functools import cached_property

from entrant.bots.deepening import Root
from entrant.bots.fallible import Skill, weakly
from entrant.bots.whole_lines import UNANNOUNCED_SCORE
from entrant.engines.gomoku.board import DEAD_STONE, Board
from entrant.engines.gomoku.evaluator import RANK_PER_LOGIT, SCORE_PER_LOGIT, Evaluator
from entrant.engines.gomoku.notation import parse_point

SKILLS = {
    0: Skill(depth=0, choices=8, doubt=300, lapses=0.6),
    10: Skill(depth=0, choices=5, doubt=145, lapses=0.39),
    30: Skill(depth=0.45, choices=4, doubt=115, lapses=0.1),
    50: Skill(depth=1.2, choices=4, doubt=80, lapses=0.012),
    70: Skill(depth=2.4, choices=3, doubt=55, lapses=0),
    100: Skill(depth=14, choices=2, doubt=10, lapses=0),
}
NEARBY = 3  # a stone further than this from the bot's own last move is easy to overlook
DISTANT_THREAT, PLAIN_FOUR = 2.0, 0.2  # how easy each is to overlook, against a nearby three


class GomokuIntuition:
    """Picks moves by the evaluator's policy. When careless, it misses the last stone's threats."""

    def __init__(
        self, new_evaluator: Callable[[], Evaluator], start: Callable[[Board], Root]
    ) -> None:
        """Take the search's parts.

        ``start`` sets up a root, which knows forced replies and quick wins.
        """
        self._new_evaluator, self._start = new_evaluator, weakly(start)

    @cached_property
    def _evaluator(self) -> Evaluator:
        return self._new_evaluator()

    def glance(self, board: Board, *, careless: bool) -> dict[str, int]:
        seen = _without_last_stone(board) if careless else board
        root, legal = self._start(seen), set(board.legal_moves())
        if root.first.won and not careless:
            return {root.first.moves[0]: UNANNOUNCED_SCORE}
        moves = root.first.moves[:1] if root.first.won else root.searcher.moves()
        moves = [move for move in moves if move in legal] or [board.obvious_move()]
        ranks = {move: self._evaluator.rank_of(seen, parse_point(move)) for move in moves}
        score, top = self._evaluator.evaluate(seen), max(ranks.values())
        scale = SCORE_PER_LOGIT / RANK_PER_LOGIT
        return {move: score + round((rank - top) * scale) for move, rank in ranks.items()}

    def distraction(self, board: Board) -> float:
        stones = board.stones
        if len(stones) < 2:
            return 0.0
        (own, _), (last, _) = stones[-2:]
        distance = max(abs(own[0] - last[0]), abs(own[1] - last[1]))
        passed = board.copy()
        passed.set_up([], 1 - board.to_move)
        faces_four = passed.winning_run(passed.obvious_move())
        return (DISTANT_THREAT if distance > NEARBY else 1.0) * (PLAIN_FOUR if faces_four else 1.0)


def _without_last_stone(board: Board) -> Board:
    """Make a board on which the opponent's last stone fills its point, but is part of no line."""
    stones = board.stones
    theirs = [point for point, colour in stones if colour == 1 - board.to_move][-1:]
    imagined = Board(size=board.size, rule=board.rule)
    seen = [(point, DEAD_STONE if point in theirs else colour) for point, colour in stones]
    imagined.set_up(seen, board.to_move)
    return imagined

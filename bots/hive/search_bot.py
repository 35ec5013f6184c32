"""The bot that searches, with any evaluation."""

import copy
import math
from collections.abc import Callable

from entrant.bots.hive.settings import LEVELS
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.lazy_smp import helped_by, make_searchers
from entrant.engines.core.clock import Deadline
from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.hive.board import Board
from entrant.engines.hive.evaluator import Evaluator
from entrant.engines.hive.search import MAX_DEPTH, WIN_SCORE, Searcher, SharedState

EvaluatorFor = Callable[[str], Evaluator]  # by game type


class SearchBot:
    """Alpha-beta search. Extra threads search the same position and share what they find."""

    controls = ("level", "threads", "hash")  # the flags of ``entrant engine`` that it heeds

    def __init__(
        self, evaluator_for: EvaluatorFor, settings: dict[str, int], config: BotConfig
    ) -> None:
        self._evaluator_for = evaluator_for
        self._seed = config.seed % 2**64
        self._level = LEVELS[config.level]
        self._hashes = TranspositionTable(config.hash_mb)
        self._threads = 1 if self._level.depth else config.threads  # more would lift a weak level
        shared = SharedState()
        self._searchers = make_searchers(
            lambda: Searcher(self._hashes, settings, shared), self._threads
        )

    def new_game(self) -> None:
        self._hashes.clear()
        self._searchers[0].clear()  # they share their ordering

    def afresh(self, game_type: str) -> tuple[Searcher, Evaluator, TranspositionTable]:
        """Begin a new game, which compiled self-play runs with these."""
        self.new_game()
        return self._searchers[0], self._evaluator_for(game_type), self._hashes

    def choose(self, board: Board, turn: Turn, /) -> str:
        return self.analyse(board, turn).line[0]

    def analyse(self, board: Board, turn: Turn) -> Progress:
        return self.best_lines(board, turn)[0]

    def best_lines(self, board: Board, turn: Turn) -> list[Progress]:
        """Search within the turn's limits, and return the lines asked for, the best first."""
        lines: dict[int, Progress] = {}

        def report(found: Progress) -> None:
            plies = WIN_SCORE - abs(found.score)
            win_in = 0 if plies > 500 else plies if found.score > 0 else -plies
            rate = 0.5 + 0.5 * math.tanh(found.score / 400)
            lines[found.rank] = found._replace(win_rate=rate, win_in=win_in)
            turn.report(lines[found.rank])

        inner = copy.copy(turn)
        inner.report = report
        best = self._analyse(board, inner)
        lines[0] = lines.get(0, best)._replace(depth=best.depth, nodes=best.nodes)
        return list(lines.values())

    def _analyse(self, board: Board, turn: Turn) -> Progress:
        """Search within the turn's limits. The result is reported too, if it is news."""
        evaluator = self._evaluator_for(board.game_type)
        main, *others = self._searchers
        depth = min(turn.depth or MAX_DEPTH, self._level.depth or MAX_DEPTH)
        reported = None

        def report(depth: int, score: int, line: list[str]) -> Progress:
            nonlocal reported
            progress = Progress(depth, score, line, sum(s.nodes for s in self._searchers))
            if reported != progress[:3]:
                reported = progress[:3]
                turn.report(progress)
            return progress

        def assist(searcher: Searcher, number: int, helped: Deadline) -> None:
            searcher.search(board, evaluator, helped, depth=depth, helper=True, seed=number)

        self._hashes.start_search()
        with helped_by(others, assist, turn, self._threads):
            return report(
                *main.search(
                    board,
                    evaluator,
                    turn.deadline,
                    depth=depth,
                    nodes=turn.nodes,
                    noise=self._level.noise,
                    seed=self._seed,
                    report=report,
                )
            )

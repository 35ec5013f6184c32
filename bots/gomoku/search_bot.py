"""The bot that searches by alpha-beta, with any evaluation."""

import copy
import math
from collections.abc import Callable

from entrant.bots.gomoku.scores import is_proven
from entrant.bots.gomoku.settings import LEVELS
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.lazy_smp import helped_by, make_searchers
from entrant.engines.core.clock import Deadline, now
from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import WIN_SCORE, Evaluator
from entrant.engines.gomoku.search import MAX_DEPTH, Searcher

DEPTHS_AFTER_A_PROOF = 2  # in which to find a faster win or a longer defence
FIRST_THREAT_NODES = 500  # but at most a sixth of a limit on nodes
# No depth starts after this share of the turn's aim: the first if the last depth changed little.
CALM_SHARE, TROUBLED_SHARE = 0.6, 1.5
TROUBLING_DROP = 40


class SearchBot:
    controls = ("level", "threads", "hash")  # the flags of ``entrant engine`` that it heeds

    def __init__(
        self, new_evaluator: Callable[[], Evaluator], settings: dict[str, int], config: BotConfig
    ) -> None:
        self._max_depth = LEVELS[config.level] or MAX_DEPTH
        self.weakened = self._max_depth < MAX_DEPTH
        self._proves = settings["threat_share"] > 0 and not self.weakened
        self._new_evaluator = new_evaluator
        self._settings = settings
        self.resize(config.threads, config.hash_mb)

    def resize(self, threads: int, hash_mb: int) -> None:
        self._hashes = TranspositionTable(hash_mb)
        self._used = False
        self._threads = 1 if self.weakened else threads
        self._searchers = make_searchers(
            lambda: Searcher(self._hashes, self._new_evaluator(), self._settings), self._threads
        )

    def new_game(self) -> None:
        # An unused table stays untouched: a manager may yet announce too little memory for it.
        if self._used:
            self._hashes.clear()
            for searcher in self._searchers:
                searcher.clear()
        self._used = False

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
        """Search within the turn's limits, reporting each line at each depth, and the result."""
        last = min(turn.depth or MAX_DEPTH, self._max_depth)

        def assist(searcher: Searcher, number: int, deadline: Deadline) -> None:
            _, score, _ = searcher.start(board, deadline)
            for depth in range(1 + number % 2, last + 1):  # so that they do not walk in step
                found = searcher.deepen(depth, 0, score)
                if searcher.spent or not found:
                    return
                score = found[0]

        self._used = True
        self._hashes.start_search()
        with helped_by(self._searchers[1:], assist, turn, self._threads):
            choices, score, line = self._searchers[0].start(board, turn.deadline, turn.nodes)
            first = Progress(0, score, line, 0)
            if min(turn.lines, choices) > 1:
                return self._best_lines(first, min(turn.lines, choices), turn, last)
            return self._best_line(first, turn, 1 if choices == 1 else last)

    def _nodes(self) -> int:
        return sum(searcher.nodes for searcher in self._searchers)

    def _best_line(self, best: Progress, turn: Turn, last: int) -> Progress:
        started, searcher = now(), self._searchers[0]
        threat_nodes = min(FIRST_THREAT_NODES, turn.nodes // 6 or FIRST_THREAT_NODES)
        proofs = 0
        reported = None
        for depth in range(1, 1 if is_proven(best.score) else last + 1):
            before = best
            if self._proves and not proofs and (win := searcher.prove(threat_nodes)):
                best = Progress(depth, *win, self._nodes())
            found = searcher.deepen(depth, 0, best.score)
            # A proven win gives way only to a faster one.
            if found and not (is_proven(best.score) and best.score > max(found[0], 0)):
                best = Progress(depth, *found, self._nodes())
            if best is not before:
                turn.report(reported := best)
            proofs = proofs + 1 if is_proven(best.score) else 0
            calm = best.line[0] == before.line[0] and best.score > before.score - TROUBLING_DROP
            due = started + turn.aim * (CALM_SHARE if calm else TROUBLED_SHARE)
            if searcher.spent or proofs > DEPTHS_AFTER_A_PROOF or now() > due:
                break
        best = best._replace(nodes=self._nodes())
        if best != reported:
            turn.report(best)
        return best

    def _best_lines(self, first: Progress, count: int, turn: Turn, last: int) -> Progress:
        """Only whole depths count, so that the lines are comparable."""
        searcher, lines = self._searchers[0], [first] * count
        for depth in range(1, last + 1):
            found = []
            for rank, earlier in enumerate(lines):
                line = searcher.deepen(depth, rank, earlier.score)
                if searcher.spent or not line:
                    return lines[0]
                found.append(line)
            found.sort(key=lambda line: -line[0])
            lines = [Progress(depth, *line, self._nodes(), rank) for rank, line in enumerate(found)]
            for progress in lines:
                turn.report(progress)
            if all(is_proven(progress.score) for progress in lines):
                break
        return lines[0]

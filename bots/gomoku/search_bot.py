"""The bot that searches by alpha-beta, with any evaluation."""

from collections.abc import Callable

from entrant.bots.gomoku.scores import is_proven
from entrant.bots.gomoku.settings import LEVELS
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.lazy_smp import helped_by
from entrant.engines.core.clock import Deadline, now
from entrant.engines.core.table import HashTable
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import Evaluator
from entrant.engines.gomoku.search import MAX_DEPTH, Searcher

DEPTHS_AFTER_A_PROOF = 2  # in which to find a faster win or a longer defence
FIRST_THREAT_NODES = 500
# No depth starts after this share of the turn's aim: the first if the last depth changed little.
CALM_SHARE, TROUBLED_SHARE = 0.6, 1.5
TROUBLING_DROP = 40


class SearchBot:
    def __init__(
        self, new_evaluator: Callable[[], Evaluator], settings: dict[str, int], config: BotConfig
    ) -> None:
        self._most_depth = LEVELS[config.level] or MAX_DEPTH
        weakened = self._most_depth < MAX_DEPTH
        self._proves = settings["threat_share"] > 0 and not weakened
        self._hashes = HashTable(config.hash_mb)
        self._used = False
        self._searchers = [
            Searcher(self._hashes, new_evaluator(), settings)
            for _ in range(1 if weakened else config.threads)
        ]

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
        """Search within the turn's limits, reporting each line at each depth, and the result."""
        last = min(turn.depth or MAX_DEPTH, self._most_depth)

        def assist(searcher: Searcher, number: int, deadline: Deadline) -> None:
            _, score, _ = searcher.start(board, deadline)
            for depth in range(1 + number % 2, last + 1):  # so that they do not walk in step
                found = searcher.deepen(depth, 0, score)
                if searcher.spent or not found:
                    return
                score = found[0]

        self._used = True
        self._hashes.start_search()
        with helped_by(self._searchers[1:], assist, turn):
            return self._deepen(board, turn, last)

    def _deepen(self, board: Board, turn: Turn, last: int) -> Progress:
        started = now()
        searcher = self._searchers[0]
        choices, score, line = searcher.start(board, turn.deadline, turn.nodes)
        lines = [Progress(0, score, line, 0, rank) for rank in range(min(turn.lines, choices))]
        alone = len(lines) == 1

        def note(depth: int, rank: int, found: tuple[int, list[str]]) -> None:
            if alone and is_proven(lines[0].score) and lines[0].score > max(found[0], 0):
                return  # a proven win gives way only to a faster one
            lines[rank] = Progress(depth, *found, sum(s.nodes for s in self._searchers), rank)
            turn.report(lines[rank])

        if alone and is_proven(score):
            note(0, 0, (score, line))
            return lines[0]
        proving, proofs = alone and self._proves, 0
        for depth in range(1, last + 1):
            before = lines[0]
            if proving and not proofs and (win := searcher.prove(FIRST_THREAT_NODES)):
                note(depth, 0, win)
            for rank, earlier in enumerate(lines):
                if not searcher.spent and (found := searcher.deepen(depth, rank, earlier.score)):
                    note(depth, rank, found)
            proofs = proofs + 1 if all(is_proven(each.score) for each in lines) else 0
            calm = lines[0].line[0] == before.line[0]
            calm &= lines[0].score > before.score - TROUBLING_DROP
            due = started + turn.aim * (CALM_SHARE if calm else TROUBLED_SHARE)
            if searcher.spent or choices == 1 or proofs > DEPTHS_AFTER_A_PROOF or now() > due:
                break
        result = lines[0]._replace(nodes=sum(s.nodes for s in self._searchers))
        if alone and result != lines[0]:
            turn.report(result)
        return result

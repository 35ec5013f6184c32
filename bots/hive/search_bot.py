"""The bot that searches, with any evaluation."""

from collections.abc import Callable
from random import Random

from entrant.bots.deepening import WIN_SCORE, Line, Root
from entrant.bots.driver import SearchDriver
from entrant.bots.fallible import Fallible
from entrant.bots.hive.book import Book
from entrant.bots.hive.intuition import SKILLS, HiveIntuition
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.lazy_smp import make_searchers
from entrant.bots.strength import strength_of
from entrant.bots.win_rates import WinRates
from entrant.engines.core.clock import Deadline
from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.hive.board import Board
from entrant.engines.hive.endings import defences, fastest_win
from entrant.engines.hive.evaluator import Evaluator
from entrant.engines.hive.search import MAX_DEPTH, PLIES_TO_SETTLE, Searcher, SharedState

EvaluatorFor = Callable[[str], Evaluator]  # by game type

# To look for a faster win at a step of a line, unless the share below is more.
LEAST_SHORTENING_NODES = 3000
NODES_PER_SHORTENING_NODE = 20


class SearchBot(SearchDriver[Board, Searcher]):
    """Alpha-beta search. Extra threads search the same position and share what they find."""

    _max_depth = MAX_DEPTH
    _staggered = False  # the threads defer each other's moves instead (ABDADA)

    _exhaustive_plies = 5

    def __init__(
        self,
        evaluator_for: EvaluatorFor,
        settings: dict[str, int],
        config: BotConfig,
        win_rates: WinRates | None = None,
        book: Book | None = None,
    ) -> None:
        self._book, self._book_random = book, Random(None if config.varies else config.seed)
        self._evaluator_for = evaluator_for
        self._settings = settings
        self._win_rates = win_rates or WinRates()
        self._seed = config.seed % 2**64
        self.strength = strength_of(config)
        self._fallible = Fallible(
            SKILLS, HiveIntuition(evaluator_for), self.best_lines, self.win_rate, config
        )
        self._hashes = TranspositionTable(config.hash_mb)
        self._threads = config.threads
        shared = SharedState()
        self._searchers = make_searchers(
            lambda: Searcher(self._hashes, settings, shared), self._threads
        )

    def new_game(self) -> None:
        self._hashes.clear()
        self._searchers[0].clear()  # the searchers share one set of move-ordering tables

    def analyse(self, board: Board, turn: Turn) -> Progress:
        """Play from the book if there is one, unless an analyst asks or the bot is weakened."""
        if self._book and not (self.weakened or turn.moves or turn.lines > 1):
            scores = self._book.moves(board, self._settings["book"])
            if scores:
                move = self._book_random.choice(list(scores))
                rate = self.win_rate(board, scores[move])
                turn.report(progress := Progress(0, scores[move], [move], 0, 0, rate))
                return progress
        return super().analyse(board, turn)

    def afresh(self, game_type: str) -> tuple[Searcher, Evaluator, TranspositionTable]:
        """Begin a new game, which compiled self-play runs with these."""
        self.new_game()
        return self._searchers[0], self._evaluator_for(game_type), self._hashes

    def fastest_win(
        self, board: Board, within: int, deadline: Deadline, searched: int
    ) -> tuple[int, str] | None:
        nodes = max(LEAST_SHORTENING_NODES, searched // NODES_PER_SHORTENING_NODE)
        return fastest_win(board, self._hashes, within, deadline, nodes)

    def defences(self, board: Board) -> list[tuple[int, str]]:
        return defences(board, self._hashes)

    def _start(self, searcher: Searcher, board: Board, limits: Turn, helper: int) -> Root:
        evaluator = self._evaluator_for(board.game_type)
        start = searcher.start(board, evaluator, limits.deadline, seed=helper or self._seed)
        return _Root(searcher, start, limits.depth)

    def _new_searcher(self) -> Searcher:
        return Searcher(self._hashes, self._settings)

    def win_rate(self, board: Board, score: int) -> float | None:
        return self._win_rates.of(board.game_type, score, board.ply, board.to_move)


class _Root:
    forced_nodes = 0
    proves_first = False

    def __init__(self, searcher: Searcher, start: tuple[int, int, list[str]], last: int) -> None:
        self.searcher = searcher
        self.choices, self.first = start[0], Line(0, *start[1:])
        self._last = last
        self._fastest = WIN_SCORE  # the score of the fastest win, once the prover has found it

    def deepen(self, depth: int, guess: int) -> Line | None:
        found = self.searcher.deepen(depth, guess)
        return Line(depth - self.searcher.spent, *found) if found else None

    def prove(self, depth: int, best: Line) -> Line | None:
        if not (found := self.searcher.prove(depth, self._last)):
            return None
        self._fastest = found[0]
        return Line(depth, *found)

    def settled(self, line: Line, depth: int, proofs: int) -> bool:
        return line.score >= self._fastest or WIN_SCORE - abs(line.score) + PLIES_TO_SETTLE <= depth

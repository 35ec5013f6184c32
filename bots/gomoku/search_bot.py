"""The bot that searches by alpha-beta, with any evaluation."""

from collections.abc import Callable
from math import prod

from entrant.bots.deepening import WIN_SCORE, Line, Root
from entrant.bots.driver import SearchDriver
from entrant.bots.fallible import Fallible
from entrant.bots.gomoku.intuition import SKILLS, GomokuIntuition
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.lazy_smp import make_searchers
from entrant.bots.strength import strength_of
from entrant.bots.win_rates import WinRates
from entrant.engines.core.clock import Deadline
from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.endings import defences, fastest_win, win_by_all_fours
from entrant.engines.gomoku.evaluator import Evaluator
from entrant.engines.gomoku.search import MAX_DEPTH, Searcher

DEPTHS_AFTER_A_PROOF = 2  # in which to find a faster win or a longer defence
FIRST_THREAT_NODES = 500  # but at most a sixth of a limit on nodes
# The search by all fours starts with so many nodes, and starts afresh with a share of the search's.
FIRST_FOUR_NODES, NODES_PER_FOUR_NODE, MAX_FOUR_NODES = 2000, 100, 16_000
# A forced move may start a win. Looking for that gets a few hundredths of the time.
FORCED_NODES_PER_SECOND, MAX_FORCED_NODES = 100_000, 100_000
CALIBRATED_SIDE = 15  # of the board on which win rates are calibrated
SHORTENING_NODES = 300  # to look for a faster win at a step of a line


class SearchBot(SearchDriver[Board, Searcher]):
    _max_depth = MAX_DEPTH
    _staggered = True

    def __init__(
        self,
        new_evaluator: Callable[[], Evaluator],
        settings: dict[str, int],
        config: BotConfig,
        win_rates: WinRates | None = None,
    ) -> None:
        self.strength = strength_of(config)
        intuition = GomokuIntuition(new_evaluator, self._start_alone)
        self._fallible = Fallible(SKILLS, intuition, self.best_lines, self.win_rate, config)
        self._new_evaluator = new_evaluator
        self._settings = settings
        self._win_rates = win_rates or WinRates()
        self.resize(config.threads, config.hash_mb)

    def resize(self, threads: int, hash_mb: int) -> None:
        self._hashes = TranspositionTable(hash_mb)
        self._used = False
        self._threads = threads
        self._searchers = make_searchers(self._new_searcher, self._threads)

    def new_game(self) -> None:
        # An unused table stays untouched: a manager may yet announce too little memory for it.
        if self._used:
            self._hashes.clear()
            for searcher in self._searchers:
                searcher.clear()
        self._used = False

    def hash_table(self) -> TranspositionTable:
        """Return the table, for saving or filling. The next ``new_game`` clears it."""
        self._used = True
        return self._hashes

    def fastest_win(
        self, board: Board, within: int, deadline: Deadline, searched: int
    ) -> tuple[int, str] | None:
        return fastest_win(board, self._hashes, within, SHORTENING_NODES)

    def defences(self, board: Board) -> list[tuple[int, str]]:
        return defences(board, self._hashes)

    def _start(self, searcher: Searcher, board: Board, limits: Turn, helper: int) -> Root:
        self._used = True
        proves = self._settings["threat_share"] > 0 and not self.weakened
        return _Root(searcher, board, limits, proves)

    def _start_alone(self, board: Board) -> Root:
        return self._start(self._searchers[0], board, Turn(), 0)

    def _new_searcher(self) -> Searcher:
        return Searcher(self._hashes, self._new_evaluator(), self._settings)

    def win_rate(self, board: Board, score: int) -> float | None:
        # The ply at which the calibrated board would be as full as this one.
        ply = board.ply * CALIBRATED_SIDE**2 / prod(board.size)
        return self._win_rates.of(board.rule, score, ply, board.to_move)

    def _candidates(self, board: Board, root: Root) -> list[str]:
        """List the moves to analyse. On an empty board the search itself offers only the centre."""
        return root.searcher.moves() if board.stones else board.legal_moves()


class _Root:
    proves_first = True

    def __init__(self, searcher: Searcher, board: Board, limits: Turn, proves: bool) -> None:
        self.searcher = searcher
        self.choices, score, moves = searcher.start(board, limits.deadline)
        self.first = Line(0, score, moves)
        self._board, self._proves = board, proves
        self._threat_nodes = min(FIRST_THREAT_NODES, limits.nodes // 6 or FIRST_THREAT_NODES)
        affordable = FORCED_NODES_PER_SECOND * min(limits.seconds_left, limits.aim)
        share = limits.nodes // 4 if limits.nodes else MAX_FORCED_NODES
        self.forced_nodes = int(min(affordable, share, MAX_FORCED_NODES))
        self._four_nodes = 0

    def deepen(self, depth: int, guess: int) -> Line | None:
        found = self.searcher.deepen(depth, 0, guess)
        return Line(depth, *found) if found else None

    def prove(self, depth: int, best: Line) -> Line | None:
        if not self._proves or best.proven:
            return None
        found = self.searcher.prove(self._threat_nodes) or self._win_by_all_fours()
        return Line(depth, *found) if found else None

    def settled(self, line: Line, depth: int, proofs: int) -> bool:
        return proofs > DEPTHS_AFTER_A_PROOF

    def _win_by_all_fours(self) -> tuple[int, list[str]] | None:
        """Try the fours that build nothing too, as when renju forbids the last block."""
        share = self.searcher.nodes // NODES_PER_FOUR_NODE
        nodes = min(max(share, FIRST_FOUR_NODES), MAX_FOUR_NODES)
        if nodes < 2 * self._four_nodes:
            return None
        self._four_nodes = nodes
        found = win_by_all_fours(self._board.copy(), nodes)
        if found and found[1] in self.searcher.moves():
            return WIN_SCORE - found[0], [found[1]]
        return None

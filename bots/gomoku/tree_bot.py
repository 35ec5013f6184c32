"""The bot that plays by Monte Carlo tree search (PUCT), with any policy-value function."""

import math
from collections.abc import Callable
from random import Random

from entrant.bots.deepening import Line
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.strength import FULL_STRENGTH, strength_of
from entrant.bots.whole_lines import UNANNOUNCED_SCORE, whole_line
from entrant.engines.core.clock import Deadline, now
from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.endings import defences, fastest_win
from entrant.engines.gomoku.evaluator import SCORE_PER_LOGIT, WIN_SCORE
from entrant.engines.gomoku.notation import Point
from entrant.engines.gomoku.policy_value import PolicyValue
from entrant.engines.gomoku.tree import Tree

SIMULATIONS_PER_DEPTH = 200  # what a limit on depth means to a search that has none
WEAKEST_SIMULATIONS, STRENGTH_TO_DOUBLE = 8, 10
FIRST_BATCH = 8
SPARE_SIMULATIONS = 1
SUREST_VALUE = 0.999


class TreeBot:
    controls = ("level", "strength", "hash")  # the flags of ``entrant engine`` that it heeds

    def __init__(
        self,
        guide: PolicyValue,
        settings: dict[str, int],
        config: BotConfig,
        check_size: Callable[[Point], None] = lambda size: None,
    ) -> None:
        """Make a tree search that ``guide`` steers.

        ``check_size`` raises InputError for a board that the net in ``guide`` does not fit.
        """
        self.check_size = check_size
        self._policy_value = guide
        self._c_puct, self._fpu_reduction = settings["exploration"] / 100, settings["caution"] / 100
        self._temperature = settings["temperature"] / 100
        self.strength = strength_of(config)  # which may be changed between moves
        self._varies = config.varies
        self._seed = config.seed
        self._random = Random()
        self.resize(config.threads, config.hash_mb)

    def resize(self, threads: int, hash_mb: int) -> None:
        """Make a new tree of ``hash_mb`` megabytes. The tree search always has one thread."""
        self._tree = Tree(self._policy_value, hash_mb, self._c_puct, self._fpu_reduction)
        self.new_game()

    def new_game(self) -> None:
        self._random.seed(self._seed)
        self._tree.clear(self._seed % 2**64)

    def visits(self) -> dict[str, int]:
        """Count how often the last search tried each move, the most visited first."""
        return {move: visits for move, visits, _ in self._tree.choices()}

    def choose(self, board: Board, turn: Turn, /) -> str:
        self.check_size(board.size)
        began = now()
        choices, winning_plies = self._tree.start(board)
        if winning_plies:
            turn.report(_plain_win(board, Line(0, WIN_SCORE - winning_plies, [*self.visits()])))
        weakness = 1 - self.strength / FULL_STRENGTH
        allowed = round(WEAKEST_SIMULATIONS * 2 ** (self.strength / STRENGTH_TO_DOUBLE))
        limits = turn.nodes, SIMULATIONS_PER_DEPTH * turn.depth, allowed if weakness else 2**62
        limit = min(filter(None, limits))
        done = 0
        while choices > 1 and (spent := now() - began) < turn.aim:
            # A large net's simulation cannot be cut short, so none starts that might end late.
            fitting = turn.seconds_left * (done + 1) / max(spent, 1e-9) - SPARE_SIMULATIONS
            batch = int(min(FIRST_BATCH + done // 4, limit - done, fitting))
            if batch < 1 or not (grown := self._tree.grow(turn.deadline, batch)):
                break
            done += grown
            self._report(turn, done)
        return self._draw(weakness)

    def _draw(self, weakness: float) -> str:
        """Take the most visited move, or at a temperature draw one by its visits."""
        visits, temperature = self.visits(), max(self._temperature, weakness)
        random = Random() if weakness and self._varies else self._random
        most = max(visits.values())
        if not (temperature and most):
            return next(iter(visits))
        weights = [(count / most) ** (1 / temperature) for count in visits.values()]
        return random.choices(list(visits), weights)[0]

    def _report(self, turn: Turn, simulations: int) -> None:
        for rank, (move, _, value) in enumerate(self._tree.choices()[: turn.lines]):
            logit = 2 * math.atanh(max(-SUREST_VALUE, min(value, SUREST_VALUE)))
            line = self._tree.line(move)
            score, win_rate = round(SCORE_PER_LOGIT * logit), 0.5 + 0.5 * math.tanh(logit / 2)
            turn.report(Progress(len(line), score, line, simulations, rank, win_rate))


class _PlainEndings:
    """Plays out a win that the threats on the board show, which needs no search's table."""

    def __init__(self) -> None:
        self._hashes = TranspositionTable(1)

    def fastest_win(
        self, board: Board, within: int, deadline: Deadline, searched: int
    ) -> tuple[int, str] | None:
        return fastest_win(board, self._hashes, within, 0)

    def defences(self, board: Board) -> list[tuple[int, str]]:
        return defences(board, self._hashes)

    def prove_again(self, board: Board, deadline: Deadline, nodes: int) -> tuple[Line | None, int]:
        return None, 0


def _plain_win(board: Board, win: Line) -> Progress:
    whole = whole_line(_PlainEndings(), board, win, Deadline(), 0)  # of five plies at most
    score, line = (whole.score, whole.moves) if whole else (UNANNOUNCED_SCORE, win.moves)
    return Progress(0, score, line, 0, win_rate=1.0, win_in=len(line) if whole else 0)

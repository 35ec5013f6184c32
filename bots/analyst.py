"""Studies positions of a turn-based game: the best lines, and every move that holds."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock, local
from typing import Any

from entrant.base.errors import IllegalMoveError, InputError
from entrant.base.rules import TurnBoard
from entrant.bots.interface import Progress, Turn, start_game
from entrant.engines.core.clock import Deadline, now

FIRST_ROUND_NODES = 256  # for each move, when all are tried
ROUND_GROWTH = 4
PROOF_SHARE, MAX_PROOF_NODES = 4, 200_000  # the first is a multiple of the search's nodes


class Analyst:
    """Searches with a built-in bot, under one limit for each position.

    Every search starts with an empty memory, so that a limit on nodes or depth gives the same
    answers in any order and on any number of threads. Each thread gets its own bot.
    """

    def __init__(
        self,
        make_bot: Callable[[], Any],
        *,
        seconds: float = math.inf,
        depth: int = 0,
        nodes: int = 0,
    ) -> None:
        self._make_bot = make_bot
        self._seconds, self._depth, self._nodes = seconds, depth, nodes
        self._end = math.inf
        self._running: set[Deadline] = set()
        self._lock = Lock()
        self._threads = local()

    def cut(self, end: float) -> None:
        """End all searches, running or later ones, at ``end`` on the clock of ``now``."""
        with self._lock:
            self._end = min(self._end, end)
            for deadline in self._running:
                deadline.cut(end)

    @property
    def stopped(self) -> bool:
        """Whether a ``cut`` has taken effect, so that a search may have ended early."""
        return now() >= self._end

    def best_lines(
        self,
        board: TurnBoard,
        count: int = 1,
        moves: Sequence[str] = (),
        report: Callable[[Progress], None] = lambda progress: None,
    ) -> list[Progress]:
        """Return the best few lines, the best first. ``moves`` are the only ones to consider."""
        _require_unfinished(board)
        limits = {"seconds": self._seconds, "depth": self._depth, "nodes": self._nodes}
        start_game(self._bot())
        return self._search(board, **limits, lines=count, moves=moves, report=report)

    def judge(self, board: TurnBoard) -> Progress:
        """Return the best line, or for a finished game its result and no move."""
        return result_of(board) if board.over else self.best_lines(board)[0]

    def holding_moves(self, board: TurnBoard) -> list[Progress]:
        """Return a line for every move that is not proven to lose, the best first.

        Each move gets a search of its own. The searches grow in rounds, and a move that is proven
        leaves its share of the limit to the others. The first round runs even past the limit.
        """
        _require_unfinished(board)
        start_game(self._bot())
        end, unspent = now() + self._seconds, self._nodes or math.inf
        found: dict[str, Progress] = {}
        moves = board.legal_moves()
        nodes = FIRST_ROUND_NODES
        while moves and nodes >= FIRST_ROUND_NODES:
            lines = {}
            for move in moves:
                seconds = end - now() if found else math.inf
                lines[move] = self._after(board, move, seconds, nodes)
                if found and (now() >= end or self.stopped):  # its search was cut short
                    return _holding(found | {m: v for m, v in lines.items() if v.win_in})
            found |= lines
            unspent -= sum(line.nodes for line in lines.values())
            moves = [m for m, line in lines.items() if not line.win_in and line.nodes >= nodes]
            share = int(min(nodes * ROUND_GROWTH, unspent / max(len(moves), 1)))
            nodes = share if share > nodes else 0
        return _holding(found)

    def _after(self, board: TurnBoard, move: str, seconds: float, nodes: int) -> Progress:
        after = played(board, move)
        if after.over:
            return backed_up(board, after, result_of(after))
        reply = self._search(after, seconds=seconds, depth=self._depth, nodes=nodes)[0]
        return backed_up(board, after, reply)

    def _bot(self) -> Any:
        if not hasattr(self._threads, "bot"):
            bot = self._make_bot()
            if not hasattr(bot, "best_lines"):
                raise InputError("this bot cannot analyse, since it does not search for lines")
            self._threads.bot = bot
        return self._threads.bot

    @contextmanager
    def _turn(self, **limits: Any) -> Iterator[Turn]:
        deadline = Deadline()
        with self._lock:
            deadline.cut(self._end)
            self._running.add(deadline)
        try:
            yield Turn(deadline, **limits)
        finally:
            with self._lock:
                self._running.remove(deadline)

    def _with_short_win(self, board: TurnBoard, lines: list[Progress]) -> list[Progress]:
        """Put first any short win that the search has pruned: to miss one is a gross error."""
        prove, nodes = getattr(self._bot(), "short_win", None), lines[0].nodes
        if not prove or lines[0].win_in:
            return lines
        with self._turn(nodes=min(max(PROOF_SHARE * nodes, 1), MAX_PROOF_NODES)) as turn:
            if not (win := prove(board.copy(), turn)):
                return lines
        others = [line for line in lines if line.line[0] != win.line[0]]
        ranked = enumerate([win, *others][: len(lines)])
        return [line._replace(rank=rank, nodes=nodes) for rank, line in ranked]

    def _search(self, board: TurnBoard, **limits: Any) -> list[Progress]:
        with self._turn(**limits) as turn:
            lines: list[Progress] = self._bot().best_lines(board.copy(), turn)
        if not limits.get("moves"):
            lines = self._with_short_win(board, lines)
        if limits.get("moves") and lines[0].line[0] not in limits["moves"]:
            raise InputError("this bot cannot analyse, since it does not keep to the given moves")
        if lines[0].win_rate is None:
            raise InputError(
                "this bot cannot analyse, since its model gives no win rates; use the default one, "
                "or calibrate a JSON or XML model: entrant train GAME calibrate --model FILE -o OUT"
            )
        return lines


def played(board: TurnBoard, move: str) -> TurnBoard:
    """Return the position after a move."""
    after = board.copy()
    after.play(move)
    return after


def result_of(board: TurnBoard) -> Progress:
    """Give a finished game's result for the side that would move, as a line with no move."""
    rate = 0.5 if board.winner is None else float(board.winner == board.to_move)
    return Progress(0, 0, [], 0, win_rate=rate)


def backed_up(board: TurnBoard, after: TurnBoard, reply: Progress) -> Progress:
    """Turn the best line ``after`` a move into that move's line, for the side that made it."""
    rate, score = win_rate(reply), reply.score
    if after.to_move != board.to_move:
        rate, score = 1 - rate, -score
    plies = abs(reply.win_in) + 1 if reply.win_in or (not reply.line and rate != 0.5) else 0
    line = [after.history[-1], *reply.line]
    win_in = plies if rate > 0.5 else -plies
    return Progress(reply.depth + 1, score, line, reply.nodes, win_rate=rate, win_in=win_in)


def win_rate(line: Progress) -> float:
    """Return the win rate of a line that an analyst found, which always has one."""
    assert line.win_rate is not None
    return line.win_rate


def merit(line: Progress) -> tuple[float, float]:
    """Order lines by their win rates, and proven ones by the faster win or the longer defence."""
    return win_rate(line), 1 / line.win_in if line.win_in else 0


def line_facts(line: Progress) -> dict[str, Any]:
    """Describe a line in plain values."""
    return {
        "move": line.line[0],
        "win_rate": round(win_rate(line), 4),
        "win_in": line.win_in,
        "depth": line.depth,
        "line": line.line,
    }


def _holding(lines: dict[str, Progress]) -> list[Progress]:
    holding = sorted((line for line in lines.values() if win_rate(line)), key=merit, reverse=True)
    return [line._replace(rank=rank) for rank, line in enumerate(holding)]


def _require_unfinished(board: TurnBoard) -> None:
    if board.over:
        raise IllegalMoveError("the game is over in that position")

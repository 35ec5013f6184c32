"""What the engine tells the user while it thinks."""

import math

from entrant.bots.gomoku.scores import is_proven, spell_score
from entrant.bots.interface import Progress
from entrant.engines.core.clock import now
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import SCORE_PER_LOGIT
from entrant.engines.gomoku.notation import LETTERS, parse_point
from entrant.protocol.gomoku.settings import Settings
from entrant.protocol.host.handler import Emit
from entrant.protocol.moves import legal_part

# Yixin-Board redraws for each mark, so shallow depths, which pass in a moment, must not flood it.
FIRST_MARKS, MARKS_PER_SECOND = 200, 200


def lettered(board: Board, moves: list[str]) -> list[str]:
    """Name points as Yixin-Board does: its ``row,column`` counts rows down, its ``H8`` up."""
    rows, columns = board.size
    if columns > len(LETTERS):
        return moves
    return [f"{LETTERS[column].upper()}{rows - row}" for row, column in map(parse_point, moves)]


def win_rate_of(progress: Progress) -> float:
    """Return the reported rate, or else the one that the score stands for."""
    if progress.win_rate is not None:
        return progress.win_rate
    return (1 + math.tanh(max(-1e6, min(progress.score, 1e6)) / (2 * SCORE_PER_LOGIT))) / 2


def summary(
    board: Board, progress: Progress, seconds: float, *, ranked: bool = False, letters: bool = False
) -> str:
    rank = f"({progress.rank + 1}) " if ranked else ""
    rate = "" if progress.win_rate is None else f"winrate {progress.win_rate:.1%} "
    line = legal_part(board, progress.line)
    return (
        f"MESSAGE {rank}depth {progress.depth} eval {spell_score(progress.score)} {rate}"
        f"nodes {progress.nodes} ms {seconds * 1000:.0f} rule {board.rule} "
        f"pv {' '.join(lettered(board, line) if letters else line)}"
    ).rstrip()


def realtime(board: Board, progress: Progress, *, letters: bool = False) -> list[str]:
    """Mark the best move in Yixin-Board, and give it the line that its ``bestline`` prints."""
    line = legal_part(board, progress.line)
    if progress.rank or not line:
        return []
    shown = " ".join(lettered(board, line) if letters else line)
    facts = ["REFRESH", f"BEST {line[0]}", f"VAL {progress.score}", f"PV {shown}"]
    return [f"MESSAGE REALTIME {fact}" for fact in facts]


def point_label(board: Board, progress: Progress, count: int, seconds: float) -> list[str]:
    """Write a win rate on a line's first point, in dhbloo's fork. It is one of ``count`` lines."""
    if not (line := legal_part(board, progress.line)):
        return []
    facts = {
        "PV": progress.rank,
        "NUMPV": count,
        "DEPTH": progress.depth,
        "TOTALNODES": progress.nodes,
        "TOTALTIME": round(seconds * 1000),
        "EVAL": spell_score(progress.score),
        "WINRATE": f"{win_rate_of(progress):.4f}",
        "BESTLINE": " ".join(line),
    }
    return [*(f"INFO {key} {value}" for key, value in facts.items()), "INFO PV DONE"]


class Display:
    """Shows one search as it goes, in as much detail as the manager has asked for."""

    def __init__(
        self, board: Board, settings: Settings, emit: Emit, lines: int = 1, *, terse: bool = False
    ) -> None:
        """Start one search's display.

        ``terse`` logs only the last depth's lines, which are many.
        """
        self.live = lines > 1 or settings.count("show_detail") > 0
        self.draws = self.live and settings.yixin
        self.marks = settings.yixin and settings.count("show_detail") > 0
        self._board, self._settings, self._emit = board, settings, emit
        self._ranked, self._terse = lines > 1, terse
        self._count = lines  # the search may turn out to have fewer
        self._pending: list[Progress] = []
        self._shown: list[Progress] = []
        self._started = now()
        self._marks = 0
        self._open: set[str] = set()  # marked as being searched
        self._lost: set[str] = set()

    def show(self, progress: Progress) -> None:
        """Take a line. Those of one depth are shown together, so that their number is known."""
        if progress.rank == 0 and self._pending:
            self._count = len(self._pending)
            self._flush()
        self._pending.append(progress)
        if progress.rank + 1 >= self._count:
            self._count = progress.rank + 1
            self._flush()

    def mark(self, move: str, stage: str) -> None:
        """Take the news that a move is being searched, has been, or loses."""
        if stage == "searching":
            if self._marks < FIRST_MARKS + MARKS_PER_SECOND * (now() - self._started):
                self._marks += 1
                self._open.add(move)
                self._emit(f"MESSAGE REALTIME POS {move}")
        elif move in self._open:
            self._open.remove(move)
            self._emit(f"MESSAGE REALTIME DONE {move}")
        if stage == "lost" and move not in self._lost:
            self._lost.add(move)
            self._emit(f"MESSAGE REALTIME LOSE {move}")

    def finish(self, last: Progress | None) -> None:
        """Show what is still due. ``last`` is the search's final best line, if it gave any."""
        self._flush()
        if not self.live and last:
            self._log(last)
        if self._terse and self._shown:
            holding = [line for line in self._shown if not _loses(line)]
            for line in holding or self._shown[:1]:
                self._log(line)
            count = f"{len(self._shown) - len(holding)} of {len(self._shown)}"
            self._emit(f"MESSAGE {count} moves are proven to lose")

    def _flush(self) -> None:
        if not self._pending:
            return
        self._shown, self._pending = self._pending, []
        for progress in self._shown:
            if not self._terse:
                self._log(progress)
            if self.draws:
                self._draw(progress)

    def _log(self, progress: Progress) -> None:
        seconds, letters = now() - self._started, self._settings.lettered
        self._emit(summary(self._board, progress, seconds, ranked=self._ranked, letters=letters))

    def _draw(self, progress: Progress) -> None:
        board = self._board
        if self.marks and _loses(progress):
            for move in legal_part(board, progress.line[:1]):
                self.mark(move, "lost")
        lines = realtime(board, progress, letters=self._settings.lettered)
        if self._settings.labels_points:
            lines += point_label(board, progress, self._count, now() - self._started)
        for line in lines:
            self._emit(line)


def _loses(progress: Progress) -> bool:
    return progress.score < 0 and is_proven(progress.score)

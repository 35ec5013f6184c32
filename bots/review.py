"""Reviews a game: how much of the win rate each move lost, and which move was better.

The review runs from the last move to the first. A move is worth what the position after it proved
to be worth, so a threat that the search sees only later is still charged to the move that allowed
it. A move that seems clearly better is first tried in the same way, by a search after it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

from entrant.base.errors import IllegalMoveError
from entrant.base.rules import TurnBoard
from entrant.bots.analyst import Analyst, backed_up, merit, played, win_rate
from entrant.bots.interface import Progress

INACCURACY, MISTAKE, BLUNDER, MISSED_WIN = "inaccuracy", "mistake", "blunder", "missed win"
MARKS = (INACCURACY, MISTAKE, BLUNDER, MISSED_WIN)
LEAST_LOSS = {BLUNDER: 0.2, MISTAKE: 0.1, INACCURACY: 0.05}
SHORT_WIN_PLIES = 5  # to pass over so short a win is a missed win, however good the position stays
# To allow a forced loss is a grade worse, unless the position was hopeless and the loss is long:
# every lost game has a move at which the end first comes into the search's sight.
HOPELESS, SHORT_LOSS_PLIES = 0.01, 10
MAX_TRIED_MOVES = 4  # in a position, beside the one that was played
MAX_LINE_PLIES = 12  # but a proven line is given whole
HALVING_LOSS = 0.15  # of a move's accuracy


class MoveReview(NamedTuple):
    """Holds the verdict on one move of a reviewed game.

    ``ply`` counts from 1, and ``seat`` from 0. ``win_rate`` is the mover's before the move and
    ``loss`` is how much of that the move lost, both from 0 to 1. ``mark`` is None, "inaccuracy",
    "mistake", "blunder" or "missed win". ``line`` starts with the ``best`` move, and
    ``played_line`` with the one that was ``played``. ``win_in`` and ``played_win_in`` are their
    plies to a proven end: positive if the mover wins, negative if it loses, and otherwise 0. A move
    of an ``opening`` that a referee set does not count towards its side's accuracy.
    """

    ply: int
    played: str
    best: str
    win_rate: float
    loss: float
    mark: str | None
    line: list[str]
    seat: int = 0
    win_in: int = 0
    played_line: Sequence[str] = ()
    played_win_in: int = 0
    opening: bool = False


def review_moves(
    analyst: Analyst, board: TurnBoard, moves: Iterable[str], end: TurnBoard | None = None
) -> Iterator[MoveReview]:
    """Judge the moves that follow a position, from the last to the first, until a ``cut``."""
    return GameReviewer(analyst, board, moves, end).reviews()


class GameReviewer:
    """Reviews one game, and remembers its searches so that other threads can run them ahead."""

    def __init__(
        self,
        analyst: Analyst,
        board: TurnBoard,
        moves: Iterable[str],
        end: TurnBoard | None = None,
    ) -> None:
        """Prepare the review of a game.

        ``end`` replaces the last position, if a claim such as a repetition finished the game.
        """
        self._analyst = analyst
        self._boards = [board.copy()]
        for move in moves:
            self._boards.append(played(self._boards[-1], move))
        self._boards[-1] = end or self._boards[-1]
        self._judged = cache(lambda at: analyst.judge(self._boards[at]))
        self._proof = cache(self._prove)
        self._tried = cache(self._try)
        self._holding = cache(lambda at: analyst.holding_moves(self._boards[at]))
        self._best_of_rest = cache(self._search_rest)

    def searches_ahead(self) -> tuple[list[Callable[[], object]], list[Callable[[], object]]]:
        """Return most of the work in two stages. Within a stage, the order does not matter."""

        def step(at: int) -> Callable[[], object]:
            return lambda: self._best(at, self._played(at, self._judged(at + 1)))

        def search(at: int) -> Callable[[], object]:
            return lambda: self._judged(at)

        count = len(self._boards)
        return [search(at) for at in range(count)], [step(at) for at in range(count - 1)]

    def reviews(self) -> Iterator[MoveReview]:
        """Yield the moves from the last to the first. A ``cut`` of the analyst ends that early."""
        last = len(self._boards) - 1
        if not last:
            return
        best = self._hope(last)
        for at in reversed(range(last)):
            made = self._played(at, best)
            best = self._best(at, made)
            if self._analyst.stopped:
                return
            recorded = (self._as_recorded(at, line) for line in (made, best))
            yield _review(at + 1, self._boards[at].to_move, *recorded)

    def _move(self, at: int) -> str:
        """Return the move that was played, as the search spells it, which a record may not."""
        move = self._boards[at + 1].history[-1]
        with suppress(IllegalMoveError):  # one that the search would not make
            move = self._boards[at].canonical(move)
        return move

    def _as_recorded(self, at: int, line: Progress) -> Progress:
        if line.line[0] != self._move(at):
            return line
        return line._replace(line=[self._boards[at + 1].history[-1], *line.line[1:]])

    def _prove(self, at: int) -> Progress | None:
        """Look for a proven win that starts with the move played, where the position is won.

        The search after that move may well fail, since a win is easier to prove than a loss.
        """
        board, found, move = self._boards[at], self._judged(at), self._move(at)
        if found.win_in <= 0 or self._boards[at + 1].over or move not in board.legal_moves():
            return None
        if found.line[0] != move:
            found = self._analyst.best_lines(board, moves=[move])[0]
        return found if found.win_in > 0 else None

    def _played(self, at: int, reply: Progress) -> Progress:
        made = _shortened(backed_up(self._boards[at], self._boards[at + 1], reply))
        if not made.win_in and (proof := self._proof(at)):
            return proof
        return made._replace(line=[self._move(at), *made.line[1:]])

    def _hope(self, at: int) -> Progress:
        """Return the search's line, or the rest of a win that the move before is proven to keep."""
        found = self._judged(at)
        turned = at and self._boards[at].to_move != self._boards[at - 1].to_move
        if found.win_in or not turned or not (proof := self._proof(at - 1)):
            return found
        return proof._replace(line=proof.line[1:], win_rate=0.0, win_in=1 - proof.win_in)

    def _best(self, at: int, made: Progress) -> Progress:
        """Return the best line, which may be that of the move that was ``made``."""
        best, tried = made, made.line[:1]
        hope: Progress | None = self._hope(at)  # no move that is left to try seems better
        if hope and hope.win_in < 0:
            return max(made, hope, key=merit)
        while hope and merit(hope) > merit(best):
            clear = win_rate(hope) - win_rate(best) >= LEAST_LOSS[INACCURACY] or best.win_in < 0
            if hope.line[0] in tried:
                if not clear:
                    break
                hope = self._best_of_rest(at, frozenset(tried))
            elif hope.win_in or not clear:
                return _shortened(hope)
            elif len(tried) > MAX_TRIED_MOVES:
                if best.win_in < 0:  # the only defence may be one that the search does not like
                    left = [line.line[0] for line in self._holding(at) if line.line[0] not in tried]
                    found = (self._tried(at, move) for move in left[:MAX_TRIED_MOVES])
                    best, hope = max([best, *found], key=merit), hope if left else None
                break
            else:
                tried = [*tried, hope.line[0]]
                best = max(best, self._tried(at, hope.line[0]), key=merit)
        # A loss is proven only if every move loses.
        proven = best.win_in > 0 or not hope or hope.win_in < 0
        return best if proven else best._replace(win_in=0)

    def _try(self, at: int, move: str) -> Progress:
        after = played(self._boards[at], move)
        return _shortened(backed_up(self._boards[at], after, self._analyst.judge(after)))

    def _search_rest(self, at: int, tried: frozenset[str]) -> Progress | None:
        rest = [move for move in self._boards[at].legal_moves() if move not in tried]
        return self._analyst.best_lines(self._boards[at], moves=rest)[0] if rest else None


def _shortened(line: Progress) -> Progress:
    return line if line.win_in else line._replace(line=line.line[:MAX_LINE_PLIES])


def _review(ply: int, seat: int, made: Progress, best: Progress) -> MoveReview:
    rate = round(win_rate(best), 4)
    loss = max(round(rate - round(win_rate(made), 4), 4), 0.0)
    return MoveReview(
        ply,
        made.line[0],
        best.line[0],
        rate,
        loss,
        _mark(made, best, loss),
        best.line,
        seat,
        best.win_in,
        made.line,
        made.win_in,
    )


def _mark(made: Progress, best: Progress, loss: float) -> str | None:
    if best.line[0] == made.line[0] or win_rate(best) == win_rate(made):
        return None
    grade = sum(loss >= least for least in LEAST_LOSS.values())
    if best.win_in > 0 and not made.win_in and (grade or best.win_in <= SHORT_WIN_PLIES):
        return MISSED_WIN
    if made.win_in < 0 <= best.win_in and (loss >= HOPELESS or -made.win_in <= SHORT_LOSS_PLIES):
        grade += 1
    return (None, INACCURACY, MISTAKE, BLUNDER, BLUNDER)[grade]


def accuracy(moves: Iterable[MoveReview]) -> float | None:
    """Score one side's moves from 0 to 1. A move scores 1, halved for each 0.15 that it lost."""
    scores = [0.5 ** (move.loss / HALVING_LOSS) for move in moves if not move.opening]
    return round(fmean(scores), 4) if scores else None


def side_summary(moves: Iterable[MoveReview], seat: int) -> dict[str, Any]:
    """Sum up one side's play in plain values."""
    own = [move for move in moves if move.seat == seat and not move.opening]
    return {
        "moves": len(own),
        "accuracy": accuracy(own),
        "mean_loss": round(fmean(move.loss for move in own), 4) if own else None,
        "marks": {mark: sum(move.mark == mark for move in own) for mark in MARKS},
    }

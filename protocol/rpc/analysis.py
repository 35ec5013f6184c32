"""The work behind the methods ``analyse`` and ``review``. It runs off the server's thread."""

from collections.abc import Callable
from typing import Any

from entrant.bots.analyst import Analyst, line_facts
from entrant.bots.interface import Progress
from entrant.bots.review import MoveReview, review_moves, side_summary
from entrant.protocol.moves import checked_move


def study(
    analyst: Analyst, board: Any, fields: dict[str, Any], on_progress: Callable[[Progress], None]
) -> dict[str, Any]:
    """Find a position's best lines, or else every move that holds."""
    if fields["holds"]:
        lines = analyst.holding_moves(board)
    else:
        moves = [checked_move(board, move) for move in fields["moves"] or ()]
        lines = analyst.best_lines(board, fields["lines"], moves, on_progress)
    return {"lines": [line_facts(line) for line in lines]}


def review(analyst: Analyst, board: Any, on_move: Callable[[MoveReview], None]) -> dict[str, Any]:
    """Review the moves that led to a board. If it is stopped, the earliest are missing."""
    start, moves = board.copy(), []
    if board.ply:
        start.undo(board.ply)
    for move in review_moves(analyst, start, board.history, board):
        on_move(move)
        moves.append(move)
    return {
        "moves": [move._asdict() for move in reversed(moves)],
        "sides": [side_summary(moves, seat) for seat in (0, 1)],
        "complete": len(moves) == board.ply,
    }

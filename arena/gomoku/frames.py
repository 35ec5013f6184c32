"""Gomoku positions and moves, as the board script draws them. A spot is a point such as ``7,7``."""

from collections.abc import Iterable
from typing import Any

from entrant.arena.gomoku.playback import five_of
from entrant.engines.gomoku.board import FORBIDDEN_POINT, Board
from entrant.engines.gomoku.notation import parse_point, spell, spell_game


def frame_of(board: Board, given: int = 0) -> dict[str, Any]:
    """Describe one position. Its first ``given`` stones were set up, and get no number."""
    stones = board.stones
    return {
        "size": board.size,
        "mover": None if board.over else board.to_move,
        "stones": [
            (*point, colour, max(at - given, 0)) for at, (point, colour) in enumerate(stones, 1)
        ],
        "fives": [run] if (run := five_of(board)) else [],
        "forbidden": forbidden_points(board),
    }


def forbidden_points(board: Board) -> list[tuple[int, int, str | None]]:
    """List x, y and the reason for each forbidden point, or for the one that lost the game."""
    points = board.forbidden()
    if board.ending == FORBIDDEN_POINT:
        points, board = [board.stones[-1][0]], board.copy()
        board.undo()
    return [(*point, board.why_forbidden(spell(point))) for point in points]


def step_of(board: Board, move: str) -> dict[str, Any]:
    """Describe a move in this position."""
    return _step(move, board.to_move)


def steps_of(board: Board, line: Iterable[str]) -> list[dict[str, Any]]:
    """Describe the moves of a line that starts in this position."""
    return [_step(move, (board.to_move + at) % 2) for at, move in enumerate(line)]


def legal_steps(board: Board) -> list[dict[str, Any]]:
    """Describe each legal move."""
    return [step_of(board, move) for move in board.legal_moves()]


def _step(move: str, side: int) -> dict[str, Any]:
    point = parse_point(move)
    spot = spell(point)
    return {"move": spot, "name": spell_game([point]), "side": side, "from": None, "to": spot}

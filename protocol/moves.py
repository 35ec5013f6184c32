"""What a bot of a turn-based game says, checked against the board."""

from contextlib import suppress
from typing import Any

from entrant.base.errors import IllegalMoveError, quote
from entrant.base.rules import TurnBoard as TurnBoard
from entrant.bots.interface import GameResult, points_for, result_for

BY_THE_RULES = "by the rules"  # why a game ended, if it tells no more


def checked_move(board: TurnBoard, move: Any) -> str:
    """Return a bot's move in proper form. It may come as text, or as a pair of coordinates."""
    if isinstance(move, tuple | list) and len(move) == 2:
        move = f"{move[0]},{move[1]}"
    if move is None:  # as from a bot that forgot its return statement
        raise IllegalMoveError("a move is text, but None was given")
    if not isinstance(move, str):
        raise IllegalMoveError(f"a move is text, not {type(move).__name__} {quote(move)}")
    return board.canonical(str.__str__(move))


def place_on(board: TurnBoard) -> tuple[int, str]:
    """Give the number of the move that is due, from 1, and the position as text."""
    return board.ply + 1, str(board)


def result_on(board: TurnBoard, seat: int, reason: str) -> GameResult[Any]:
    """Make one side's result in a game that has ended on the board."""
    return result_for(seat, points_for(board.winner), reason, board.copy())


def legal_part(board: TurnBoard, line: list[str]) -> list[str]:
    """Cut a line of play at its first illegal move, since a GUI trusts what it is shown."""
    twin = board.copy()
    with suppress(IllegalMoveError):
        for move in line:
            twin.play(twin.canonical(move))
    return twin.history[board.ply :]

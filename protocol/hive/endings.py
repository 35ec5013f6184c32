"""Why a game ended on the board."""

from entrant.engines.hive.board import Board

SURROUNDED, REPETITION = "queen surrounded", "repetition"


def ending_of(board: Board) -> str:
    return REPETITION if board.occurrences >= 3 else SURROUNDED

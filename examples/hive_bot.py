"""A small Hive bot. Try it with: entrant match hive examples/hive_bot.py:Besieger random"""

from entrant.bots.interface import Turn
from entrant.engines.hive.board import Board

STEPS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]


def neighbours(board: Board, queen: str) -> int:
    stacks = board.stacks()
    cells = [cell for cell, stack in stacks.items() if queen in stack]
    return sum((q + dq, r + dr) in stacks for q, r in cells for dq, dr in STEPS)


class Besieger:
    """Looks one move ahead, to crowd the enemy queen and keep its own clear."""

    def choose(self, board: Board, turn: Turn) -> str:
        own, enemy = ("wQ", "bQ") if board.to_move == 0 else ("bQ", "wQ")

        def merit(move: str) -> int:
            board.play(move)
            lead = 2 * neighbours(board, enemy) - neighbours(board, own)
            board.undo()
            return lead

        return max(board.legal_moves(), key=merit)

"""A small Hive bot. Try it with: entrant match hive examples/hive_bot.py:Besieger random"""

from entrant.bots.hive.api import Board, Turn, neighbours


def besiegers(board: Board, queen: str) -> int:
    stacks = board.stacks()
    cells = [cell for cell, stack in stacks.items() if queen in stack]
    return sum(other in stacks for cell in cells for other in neighbours(cell))


class Besieger:
    """Looks one move ahead, to crowd the enemy queen and keep its own clear."""

    def choose(self, board: Board, turn: Turn) -> str:
        own, enemy = ("wQ", "bQ") if board.to_move == 0 else ("bQ", "wQ")

        def merit(move: str) -> int:
            board.play(move)
            lead = 2 * besiegers(board, enemy) - besiegers(board, own)
            board.undo()
            return lead

        return max(board.legal_moves(), key=merit)

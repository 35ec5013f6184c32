"""A whole Gomoku bot. Try it with:

entrant match gomoku examples/gomoku_bot.py:Huddler random
"""

from entrant.bots.gomoku.api import Board, Turn, parse_point


class Huddler:
    """Makes a five if it can, and otherwise plays as near its own stones as possible."""

    def choose(self, board: Board, turn: Turn) -> str:
        own = [point for point, colour in board.stones if colour == board.to_move]

        def worth(move: str) -> tuple[bool, int]:
            x, y = parse_point(move)
            distance = sum(max(abs(x - column), abs(y - row)) for column, row in own)
            return bool(board.winning_run(move)), -distance

        return max(board.legal_moves(), key=worth)

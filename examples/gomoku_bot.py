"""A whole Gomoku bot. Try it with:

entrant match gomoku examples/gomoku_bot.py:Huddler random
"""

from entrant.bots.gomoku.api import Board, Turn, parse_point


class Huddler:
    """Makes or blocks a five if it can, and otherwise plays near its own stones."""

    def choose(self, board: Board, turn: Turn) -> str:
        own = [point for point, colour in board.stones if colour == board.to_move]
        rival = Board(size=board.size, rule=board.rule)  # the same stones, with the rival to move
        rival.set_up(board.stones, 1 - board.to_move)

        def worth(move: str) -> tuple[bool, bool, int]:
            x, y = parse_point(move)
            distance = sum(max(abs(x - column), abs(y - row)) for column, row in own)
            return bool(board.winning_run(move)), bool(rival.winning_run(move)), -distance

        return max(board.legal_moves(), key=worth)

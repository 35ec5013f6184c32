"""Connect Four, as a whole game for entrant. Try it with:

pip install ./examples/connect_four
entrant match connect4 default random --games 20
"""

from entrant.api import Game

COLUMNS, ROWS = "1234567", 6
# A side's discs are bits, column by column. A spare bit above each column ends lines there.
STRIDE = ROWS + 1
DIRECTIONS = (1, STRIDE, STRIDE - 1, STRIDE + 1)  # up, across and the two diagonals


class ConnectFour:
    """A position. A move is a column, from "1" to "7"."""

    def __init__(self) -> None:
        self.discs = [0, 0]  # of X, who starts, and of O
        self.heights = dict.fromkeys(COLUMNS, 0)
        self.count = 0

    def legal_moves(self) -> list[str]:
        return [column for column, height in self.heights.items() if height < ROWS]

    def play(self, move: str) -> None:
        self.discs[self.count % 2] |= bit(move, self.heights[move])
        self.heights[move] += 1
        self.count += 1

    def result(self) -> str | None:
        last_mover = (self.count - 1) % 2
        discs = self.discs[last_mover]
        for step in DIRECTIONS:
            pairs = discs & (discs >> step)
            if pairs & (pairs >> 2 * step):
                return "0-1" if last_mover else "1-0"
        return "1/2-1/2" if self.count == len(COLUMNS) * ROWS else None

    def __str__(self) -> str:
        def mark(cell: int) -> str:
            return "X" if self.discs[0] & cell else "O" if self.discs[1] & cell else "."

        rows = [[mark(bit(column, row)) for column in COLUMNS] for row in reversed(range(ROWS))]
        return "\n".join(" ".join(row) for row in [*rows, COLUMNS])

    def copy(self) -> "ConnectFour":
        """Optional: without it, entrant uses copy.deepcopy, which is slower."""
        twin = ConnectFour()
        twin.discs, twin.heights, twin.count = self.discs.copy(), self.heights.copy(), self.count
        return twin


def bit(column: str, row: int) -> int:
    return 1 << (COLUMNS.index(column) * STRIDE + row)


GAME = Game("connect4", "Connect Four", rules=ConnectFour)

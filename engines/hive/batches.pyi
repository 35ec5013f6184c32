from typing import final

from typing_extensions import Buffer

from entrant.engines.hive.board import Board

PASS_CODE: int
MOVE_INPUTS: dict[str, int]  # how many rows a summary, a piece and a cell select
MOVE_WIDTH: int  # how many inputs a move has in all
POLICY_TABLES: list[tuple[int, ...]]

@final
class Games:
    def __new__(cls, rows: Buffer) -> Games: ...
    def inputs(self, picks: Buffer, out: Buffer) -> None: ...
    def choices(self, picks: Buffer) -> list[memoryview]:
        """Five flat arrays. The first three hold the rows of the summaries, pieces and cells.

        The fourth has each move's position, piece, cell and pair. The fifth has each position's
        numbers of pieces and of cells, and the index of the move that was played.
        """

def require_legal(game_type: str, moves: Buffer) -> None: ...
def move_codes(board: Board) -> list[int]:
    """The game's moves as self-play stores them."""

def guided_inputs_of(board: Board) -> list[list[int]]:
    """The mover's active features, and then the other side's."""

def move_inputs_of(board: Board) -> dict[str, list[int]]:
    """The policy's inputs for each legal move but a pass."""

from typing_extensions import Buffer

from entrant.engines.hive.board import Board

INPUT_COUNT: int
INPUTS_PER_SIDE: int
BLANK_INPUT: int  # the feature that tells nothing; it lies between the tables and the near cells
NEAR_SHAPE: tuple[int, int, int]

def inputs_of(board: Board) -> list[list[int]]:
    """The mover's, and then the other side's."""

def replay_inputs(game_type: str, moves: Buffer, out: Buffer) -> None:
    """Those of the position before each of a game's move codes."""

"""The positions that a Gomoku record leads through."""

from collections.abc import Iterator

from entrant.base.errors import IllegalMoveError
from entrant.engines.gomoku.board import DEAD_STONE, FIVE_MADE, Board
from entrant.engines.gomoku.notation import Point, spell
from entrant.protocol.gomoku.records.record import Record


def positions(record: Record, rule: str) -> Iterator[Board]:
    """Yield the board at the start and after each move, as one object that changes.

    Raises IllegalMoveError, which names the move. If the record may continue, so does the play
    after a win, and a five's stones are then dead.
    """
    assert record.size
    board = Board(size=record.size, rule=rule)
    board.set_up(record.set_up, record.first)
    yield board
    for number, point in enumerate(record.moves, 1):
        if record.may_continue and board.winner is not None:
            dead, ended, board = five_of(board), board, Board(size=record.size, rule=rule)
            stones = [(at, DEAD_STONE if at in dead else colour) for at, colour in ended.stones]
            board.set_up(stones, ended.to_move)
        try:
            board.play(spell(point))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number}, {error}") from None
        yield board


def five_of(board: Board) -> list[Point]:
    """List the points of the five that the last move made, if it made one."""
    if board.ending != FIVE_MADE:
        return []
    before = board.copy()
    before.undo()
    return sorted(before.winning_run(board.history[-1]))

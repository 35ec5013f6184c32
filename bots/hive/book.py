"""Reads a model's opening book. docs/reference/hive-models.md gives its form."""

from collections.abc import Mapping

from entrant.base.errors import InputError, naming, quote
from entrant.bots.model import Model, section
from entrant.engines.hive.board import GAME_TYPES, Board

MAX_POSITIONS = 20_000
MAX_SCORE = 30_000

Scores = Mapping[str, int]  # by move, for the mover
Shape = tuple[str, int, tuple[tuple[int, int, str], ...]]


def shape_of(board: Board) -> Shape:
    """Name a position in a way that no shift, turn or mirror changes, nor swapping like bugs."""
    stacks = [
        (q, r, "".join(piece[:2] for piece in stack)) for (q, r), stack in board.stacks().items()
    ]
    images = []
    for turn in range(12):
        stacks = [(r, q, top) if turn == 6 else (-r, q + r, top) for q, r, top in stacks]
        left, upper, _ = min(stacks, default=(0, 0, ""))
        images.append(tuple(sorted((q - left, r - upper, top) for q, r, top in stacks)))
    return board.game_type, board.ply, min(images)


def shape_after(board: Board, move: str) -> Shape:
    board.play(move)
    shape = shape_of(board)
    board.undo()
    return shape


def board_after(game_type: str, line: str) -> Board:
    """Play a book's line, whose moves have semicolons between them."""
    board = Board(game_type)
    for move in filter(None, line.split(";")):
        board.play(move)
    return board


class Book:
    """Finds the book's moves in any orientation of a position, and by any order of moves."""

    def __init__(self, model: Model) -> None:
        """Check the model's book, which may be empty."""
        self._entries: dict[Shape, tuple[Board, Scores]] = {}
        by_type = section(model, "book", GAME_TYPES)
        if not all(isinstance(lines, dict) for lines in by_type.values()):
            raise InputError('each game type in "book" must be a JSON object')
        if sum(map(len, by_type.values())) > MAX_POSITIONS:
            raise InputError(f'"book" has more than the limit of {MAX_POSITIONS:,} positions')
        for game_type, lines in by_type.items():
            for line, scores in lines.items():
                with naming(f"book: {game_type}: after {quote(line)}"):
                    self._add(board_after(game_type, line), scores)

    def __len__(self) -> int:
        return len(self._entries)

    def moves(self, board: Board, margin: int) -> dict[str, int]:
        """Return the legal moves that score less than ``margin`` below the book's best."""
        known, scores = self._entries.get(shape_of(board), (board, {}))
        found, ours, theirs = {}, board.copy(), known.copy()
        for move, score in scores.items():
            if score > max(scores.values()) - margin:
                shape, bug = shape_after(theirs, move), theirs.canonical(move)[:2]
                for own in ours.legal_moves():
                    if own.startswith(bug) and shape_after(ours, own) == shape:
                        found[own] = int(score)
                        break
        return found

    def _add(self, board: Board, scores: object) -> None:
        if not isinstance(scores, dict) or not scores:
            raise InputError("expected a JSON object of moves and their scores")
        for move, score in scores.items():
            if type(score) not in (int, float) or abs(score) > MAX_SCORE or score % 1:
                raise InputError(f"the score of {quote(move)} is a whole number up to {MAX_SCORE}")
            board.play(move)
            board.undo()
        if self._entries.setdefault(shape_of(board), (board, scores))[0] is not board:
            raise InputError("an earlier line leads to the same position")

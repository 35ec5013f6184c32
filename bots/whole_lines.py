"""Plays a proven win or loss out to the end of the game, with the longest defence.

A search knows the end of few of its proofs: it stops at a table entry or at a sure threat. Its
distance is also only an upper bound. So the line is rebuilt move by move, and its length is the
distance that is announced.
"""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from entrant.base.rules import TurnBoard
from entrant.bots.deepening import PROVEN_SCORE, WIN_SCORE, Line
from entrant.engines.core.clock import Deadline

UNANNOUNCED_SCORE = PROVEN_SCORE - 1  # of a proof that could not be played out
MAX_LINE_PLIES = 200
# Other defences are tried for LEAST_STEPS of the winner's moves, plus one for each NODES_PER_STEP.
LEAST_STEPS, NODES_PER_STEP = 40, 5000
LEAST_PROOF_NODES = 50_000  # to prove again what the table has lost; or twice the search's


class UndoingBoard(TurnBoard, Protocol):
    @property
    def hash(self) -> int: ...
    def undo(self) -> None: ...


Board = TypeVar("Board", bound=UndoingBoard)
Board_contra = TypeVar("Board_contra", contravariant=True)


class Endings(Protocol[Board_contra]):
    """What a game knows of a proven position. A step is a move and the plies left, that one too."""

    def fastest_win(
        self, board: Board_contra, within: int, deadline: Deadline, searched: int
    ) -> tuple[int, str] | None:
        """Find the winner's step cheaply, in view of the nodes that were ``searched``."""

    def defences(self, board: Board_contra) -> list[tuple[int, str]]:
        """List the loser's steps. The plies are the most that each lasts, or 0 if unknown."""

    def prove_again(
        self, board: Board_contra, deadline: Deadline, nodes: int
    ) -> tuple[Line | None, int]:
        """Search for the mover's win. Return it, and the nodes that were used."""


class _UnfinishedError(Exception):
    """The time or the nodes ran out, or the proof does not hold under the game's rules."""


def whole_line(
    endings: Endings[Board],
    board: Board,
    line: Line,
    deadline: Deadline,
    searched: int,
    *,
    any_defence: bool = False,
) -> Line | None:
    """Return the proven line up to the game's end, with the score of its length, or else None.

    With ``any_defence``, a lost line may change its first move for one that lasts longer.
    """
    winner = board.to_move if line.won else 1 - board.to_move
    ending = _Ending(endings, board.copy(), winner, deadline, searched)
    plies = WIN_SCORE - abs(line.score)
    try:
        if line.lost and any_defence:
            moves = ending.defend(plies, line.moves)
        else:
            moves = ending.after(line.moves[0], plies, line.moves)
    except _UnfinishedError:
        return None
    return Line(line.depth, (WIN_SCORE - len(moves)) * (1 if line.won else -1), moves)


class _Ending(Generic[Board]):
    """Plays out one proof.

    Each method takes the most plies that are left, and the moves that the search expects.
    """

    def __init__(
        self, endings: Endings[Board], board: Board, winner: int, deadline: Deadline, searched: int
    ) -> None:
        self._endings, self._board, self._winner = endings, board, winner
        self._deadline, self._searched = deadline, searched
        self._last_ply = board.ply + MAX_LINE_PLIES
        self._steps = LEAST_STEPS + searched // NODES_PER_STEP
        self._proof_nodes = max(LEAST_PROOF_NODES, 2 * searched)

    def after(self, move: str, plies: int, expected: Sequence[str]) -> list[str]:
        board = self._board
        board.play(move)
        expected = expected[1:] if expected and expected[0] == move else ()
        if board.over and board.winner == self._winner:
            rest = []
        elif board.over or board.ply > self._last_ply or self._deadline.seconds_left <= 0:
            raise _UnfinishedError
        else:
            step = self._attack if board.to_move == self._winner else self.defend
            rest = step(max(plies - 1, 1), expected)
        board.undo()
        return [move, *rest]

    def _attack(self, plies: int, expected: Sequence[str]) -> list[str]:
        self._steps -= 1
        found = self._endings.fastest_win(self._board, plies, self._deadline, self._searched)
        if expected and (not found or found[0] > plies):
            found = plies, expected[0]
        if not found:
            line, nodes = self._endings.prove_again(self._board, self._deadline, self._proof_nodes)
            self._proof_nodes = max(self._proof_nodes - nodes, 1)
            if not line:
                raise _UnfinishedError
            found, expected = (WIN_SCORE - line.score, line.moves[0]), line.moves
        return self.after(found[1], found[0], expected)

    def defend(self, plies: int, expected: Sequence[str]) -> list[str]:
        """Play out the defences that may last longest, until none that is left can last longer."""
        steps = [
            (min(known or plies, plies), move in expected[:1], known > 0, move)
            for known, move in self._endings.defences(self._board)
        ]
        longest: list[str] = []
        for most, _, _, move in sorted(steps, key=lambda step: step[:3], reverse=True):
            if longest and (len(longest) >= most or self._steps <= 0):
                break
            longest = max(longest, self.after(move, most, expected), key=len)
        return longest

"""What the author of a turn-based game writes, and the board that the rest of entrant uses."""

from collections.abc import Iterable
from typing import Protocol, Self


class Rules(Protocol):
    """Holds one position of a game for two players, with no chance and nothing hidden.

    The class, called with no arguments, gives the start. It needs no base class. Two more members
    are optional: ``to_move``, which is 0 for the first player and 1 for the second, if the sides do
    not simply alternate; and ``copy()``, if it can beat ``copy.deepcopy`` for speed.
    """

    def legal_moves(self) -> Iterable[str]:
        """List at least one move. Each is up to 40 printable characters, without spaces."""

    def play(self, move: str, /) -> None:
        """Change this position by a move, which is always one of ``legal_moves()``."""

    def result(self) -> str | None:
        """Return None while the game goes on, and then "1-0", "0-1" or "1/2-1/2", as in chess."""

    def __str__(self) -> str:
        """Draw the position as text, on any number of lines."""


class TurnBoard(Protocol):
    """Holds a turn-based game, whether it is compiled or made from ``Rules``."""

    @property
    def over(self) -> bool: ...
    @property
    def winner(self) -> int | None: ...
    @property
    def to_move(self) -> int: ...
    @property
    def ply(self) -> int: ...
    @property
    def history(self) -> list[str]: ...
    def copy(self) -> Self: ...
    def legal_moves(self) -> list[str]: ...
    def canonical(self, move: str) -> str: ...
    def play(self, move: str) -> None: ...

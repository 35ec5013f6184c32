"""The lines between a command such as BOARD and its DONE."""

import re

from entrant.base.errors import InputError, quote
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import Point, parse_point

MAX_BLOCK_LINES = 4 * max(SIZES) ** 2


class Block:
    """Collects the lines of one block.

    A bad line is remembered until DONE, since only then does the manager read a reply.
    """

    def __init__(self, command: str, arguments: str = "") -> None:
        self.command = command
        self.arguments = arguments  # on the command's own line
        self._lines: list[str] = []
        self._fault: str | None = None

    def add(self, line: str) -> None:
        if len(self._lines) < MAX_BLOCK_LINES:
            self._lines.append(line)
        else:
            self.spoil(f"it has more than {MAX_BLOCK_LINES} lines")

    def spoil(self, fault: str) -> None:
        self._fault = self._fault or fault

    def points(self) -> list[Point]:
        """Read the lines as ``x,y``. An owner after the point is ignored."""
        return [parse_point(",".join(line.split(",")[:2])) for line in self._checked()]

    def stones(self) -> list[tuple[Point, int]]:
        """Read the lines as ``x,y,owner``."""
        stones = []
        for line in self._checked():
            point, _, owner = line.rpartition(",")
            if "," not in point or not re.fullmatch(r"\s*[123]", owner):
                raise InputError(f"{quote(line)} is not x,y and then 1, 2 or 3")
            stones.append((parse_point(point), int(owner)))
        return stones

    def _checked(self) -> list[str]:
        if self._fault:
            raise InputError(f"{self.command.upper()} is refused: {self._fault}")
        return self._lines

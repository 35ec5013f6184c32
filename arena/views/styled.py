"""Text with styles, which only a terminal shows."""

from collections.abc import Iterator
from textwrap import fill

Styled = list[tuple[str, str]]  # pieces of text, each with a style as rich names it


def extent(styled: Styled) -> tuple[int, int]:
    """Return the columns and the rows that the text takes."""
    lines = "".join(text for text, _ in styled).splitlines()
    return max(map(len, lines), default=0), len(lines)


def wrapped(text: str, columns: int) -> str:
    """Break long lines between words."""
    return "\n".join(
        fill(line, columns, break_on_hyphens=False, break_long_words=False)
        for line in text.split("\n")
    )


class Canvas:
    """Characters at any rows and columns, later ones over earlier."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], tuple[str, str]] = {}

    def put(self, row: int, column: int, text: str, style: str = "") -> None:
        for offset, character in enumerate(text):
            self._cells[row, column + offset] = character, style

    def styled(self) -> Styled:
        return list(self._pieces()) if self._cells else []

    def _pieces(self) -> Iterator[tuple[str, str]]:
        rows = [row for row, _ in self._cells]
        left = min(column for _, column in self._cells)
        for row in range(min(rows), max(rows) + 1):
            right = max((column for at, column in self._cells if at == row), default=left - 1)
            for column in range(left, right + 1):
                yield self._cells.get((row, column), (" ", ""))
            yield "\n", ""

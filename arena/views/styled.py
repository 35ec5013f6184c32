"""Text with styles, which only a terminal shows."""

from collections.abc import Iterator

Styled = list[tuple[str, str]]  # pieces of text, each with a style as rich names it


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

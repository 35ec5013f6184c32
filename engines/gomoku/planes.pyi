from collections.abc import Iterable
from typing import final

from entrant.engines.gomoku.board import Board

STONE_PLANES: tuple[str, ...]
LINE_PLANES: tuple[str, ...]
PLANES: tuple[str, ...]

@final
class Planes:
    def __new__(cls, names: Iterable[str]) -> Planes: ...
    @property
    def names(self) -> tuple[str, ...]: ...
    def encode(self, board: Board) -> bytes: ...

from array import array
from collections.abc import Sequence
from typing import Any, final

from entrant.engines.gomoku.notation import Point
from entrant.engines.gomoku.planes import Planes

OPERATIONS: tuple[str, ...]
HAS_AVX2: bool

@final
class Network:
    def __new__(
        cls, planes: Planes, size: Point | None = None, portable: bool = False
    ) -> Network: ...
    @property
    def planes(self) -> Planes: ...
    @property
    def size(self) -> Point | None: ...
    def shape(self, number: int) -> tuple[bool, int]: ...
    def append(
        self,
        operation: str,
        operands: Sequence[int],
        kernel: Sequence[int] = ...,
        weights: array[Any] | None = None,
        biases: array[float] | None = None,
        scales: array[float] | None = None,
    ) -> None: ...

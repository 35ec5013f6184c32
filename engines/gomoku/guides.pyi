from collections.abc import Callable, Iterable
from typing import final

from _typeshed import ReadableBuffer
from typing_extensions import disjoint_base

from entrant.engines.gomoku.evaluator import Evaluator

@disjoint_base
class Guide:
    @property
    def everywhere(self) -> bool: ...

@final
class EvaluatorGuide(Guide):
    def __init__(self, evaluator: Evaluator) -> None: ...

@final
class CallbackGuide(Guide):
    def __init__(
        self, net: Callable[[bytes, tuple[int, int], int, int], tuple[object, float | None]]
    ) -> None: ...

@final
class DenseGuide(Guide):
    def __init__(
        self, layers: Iterable[tuple[ReadableBuffer, ReadableBuffer]], relative: bool
    ) -> None: ...

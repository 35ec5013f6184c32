from typing import Any, final

from numpy.typing import NDArray

@final
class CellLayer:
    def __new__(
        cls, records: NDArray[Any], headers: NDArray[Any], room: NDArray[Any]
    ) -> CellLayer: ...
    def activate(self, rows: NDArray[Any], sums: NDArray[Any]) -> None: ...
    def judge_moves(
        self,
        weights: NDArray[Any],
        replies: NDArray[Any],
        weight_slopes: NDArray[Any],
        reply_slopes: NDArray[Any],
    ) -> tuple[float, int]: ...
    def add_slopes(
        self, sum_slopes: NDArray[Any], weights: NDArray[Any], row_slopes: NDArray[Any]
    ) -> None: ...

@final
class LinkLayer:
    def __new__(cls, cells: CellLayer, links: NDArray[Any]) -> LinkLayer: ...
    def activate(self, rows: NDArray[Any], sums: NDArray[Any]) -> None: ...
    def add_slopes(
        self, sum_slopes: NDArray[Any], weights: NDArray[Any], row_slopes: NDArray[Any]
    ) -> None: ...

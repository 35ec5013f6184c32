from collections.abc import Iterable, Sequence

from typing_extensions import disjoint_base

from entrant.engines.nero.brains import Brain

@disjoint_base
class _Learner(Brain):
    epsilon: float

@disjoint_base
class TableLearner(_Learner):
    def __new__(
        cls,
        gamma: float,
        alpha: float,
        epsilon: float,
        action_levels: int,
        state_levels: int,
        outputs: int,
        seed: int,
    ) -> TableLearner: ...
    def table(self) -> list[tuple[int, int, float]]:
        """State, action and value. Both are numbered by their levels, as digits."""

    def load(self, table: Iterable[tuple[int, int, float]]) -> None: ...

@disjoint_base
class TileLearner(_Learner):
    def __new__(
        cls,
        gamma: float,
        alpha: float,
        epsilon: float,
        tilings: int,
        weights: int,
        outputs: int,
        seed: int,
    ) -> TileLearner: ...
    def weights(self) -> list[float]: ...
    def load(self, weights: Sequence[float]) -> None: ...

from collections.abc import Callable, Iterable, Sequence

from typing_extensions import disjoint_base

@disjoint_base
class Brain:
    """This one repeats what it holds, at first standing still."""

    def hold(self, outputs: Iterable[float]) -> None:
        """Set speed and turn, and perhaps fire and omitting friends; each is clamped to 0..1."""

    @property
    def held(self) -> list[float]: ...
    def act(self, sensors: Sequence[float], reward: float | None = None) -> list[float]:
        """Think outside a world. ``reward`` is None on the first step of a life."""

@disjoint_base
class RandomBrain(Brain):
    def __init__(self, seed: int) -> None: ...

@disjoint_base
class PythonBrain(Brain):
    def __init__(
        self,
        decide: Callable[[list[float], float | None], Iterable[float]],
        finish: Callable[[float], object] | None,
    ) -> None:
        """``finish`` gets the last reward of a life."""

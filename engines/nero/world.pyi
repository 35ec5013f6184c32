from collections.abc import Sequence

from typing_extensions import disjoint_base

from entrant.engines.nero.brains import Brain
from entrant.engines.nero.rules import Life, Unit

@disjoint_base
class World:
    """In training a unit whose life ends respawns; in a battle it stays dead."""

    def __init__(self, rules: int = 2015, seed: int = 0, *, battle: bool = False) -> None: ...
    def copy(self) -> World:
        """It shares the brains."""

    @property
    def rules(self) -> int: ...
    @property
    def ticks(self) -> int: ...
    @property
    def battle(self) -> bool: ...
    @property
    def over(self) -> bool:
        """Whether a team has lost all its units."""

    def set_limits(self, *, hitpoints: int | None = None, lifetime: int | None = None) -> None:
        """0 is no limit."""

    def set_weights(self, weights: Sequence[float]) -> None:
        """In the order of DIMENSIONS. Only their ratios count."""

    def set_flag(self, point: Sequence[float] | None) -> None: ...
    def move_spawn(self, team: int, x: float, y: float) -> None: ...
    def add_wall(self, x: float, y: float, width: float = 30, depth: float = 5) -> None: ...
    def add(
        self, team: int, brain: Brain, at: Sequence[float] | None = None, *, fixed: bool = False
    ) -> int:
        """Returns the new unit's id. A ``fixed`` one is a turret, whose life never ends."""

    def set_brain(self, id: int, brain: Brain) -> None: ...
    def clear(self, team: int) -> None: ...
    def retire(self, id: int) -> None:
        """End its life on the next tick."""

    def tick(self, *, record: bool = False) -> list[int]:
        """Returns the units whose lives ended. Recording rounds the outputs to 32 bits."""

    def recorded(self) -> list[float]:
        """The outputs of the last recorded tick, in the order in which the units acted."""

    def replay(self, outputs: Sequence[float]) -> bool:
        """A tick with these in place of the brains. False if they were too few or too many."""

    def run(self, ticks: int) -> int:
        """Until then, or until it is over. Returns the agent steps."""

    def sense(self, id: int) -> list[float]: ...
    def units(self, team: int) -> list[Unit]: ...
    def life(self, id: int, *, last: bool = False) -> Life:
        """The present one, or the last that ended."""

    def standing(self, team: int) -> tuple[int, int, tuple[float, float]]:
        """The living, the damage taken as the rules score it, and the centre of the living."""

    def arrange(
        self,
        id: int,
        position: Sequence[float],
        pose: Sequence[float],
        heading: float,
        damage: int = 0,
        pending: int = 0,
    ) -> None:
        """``position`` is x, y and z; ``pose`` is x and y before the walls corrected them."""

    def step_one(
        self, id: int, outputs: Sequence[float], roll: float
    ) -> tuple[float, int | None, tuple[float, float, float]]:
        """One unit's step with this random draw: its reward, whom it hit, and its new pose."""

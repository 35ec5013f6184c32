"""A battle whose units are driven from outside, a tick at a time."""

from collections.abc import Sequence
from typing import Any

from entrant.base.errors import IllegalMoveError, quote
from entrant.bots.nero.environment import winner
from entrant.bots.nero.team_file import USUAL_RULES
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.rules import BLUE, RED, RULES, TEAM_SIZE, is_standing
from entrant.engines.nero.world import World

STAND_STILL = [0.5, 0.5, 0.0, 0.0]  # the outputs of a unit that neither moves nor fires

Rows = list[list[float]]  # a row of sensors or of outputs for each unit


def standing_still(living: Sequence[object]) -> Rows:
    return [list(STAND_STILL) if alive else [] for alive in living]


def checked_outputs(reply: Any, living: Sequence[object]) -> Rows:
    """Check a team's reply, and return four outputs from 0 to 1 for each living unit.

    Outputs for dead units are dropped.
    """
    rows = reply.tolist() if hasattr(reply, "tolist") else reply
    if not isinstance(rows, list | tuple) or len(rows) != len(living):
        raise IllegalMoveError(f"expected {len(living)} arrays of outputs, found {quote(rows)}")
    brain, checked = Brain(), []
    for row, alive in zip(rows, living, strict=True):
        if alive:
            brain.hold(row)
        checked.append(brain.held if alive else [])
    return checked


def sensors_of(world: World, side: int) -> Rows:
    return [world.sense(unit.id) if unit.alive else [] for unit in world.units(side)]


def survivors(world: World, side: int) -> int:
    """Count a side's units that have not been shot dead."""
    return sum(map(is_standing, world.units(side)))


def ending_of(world: World) -> str:
    """Say why a battle is over, with the damage that decides it."""
    damage = ", ".join(str(world.standing(side)[1]) for side in (BLUE, RED))
    wiped_out = any(world.units(side) and not survivors(world, side) for side in (BLUE, RED))
    reason = "wiped out" if wiped_out else "lifetime ran out" if world.over else "tick limit"
    return f"{reason}: damage taken {damage} (less wins)"


class Battle:
    """Plays a battle of 50 units a side, whose outputs you give for each tick.

    Side 0 is blue and side 1 is red. ``world`` has each unit's place and damage. ``rules`` is 2011
    or 2015, and a ``max_ticks`` of 0 means their own limit. A copy or a pickle plays on alike::

        battle = Battle(seed=1)
        while not battle.over:
            battle.step([[[1.0, 0.5, 1.0, 0.0]] * 50, [STAND_STILL] * 50])
    """

    def __init__(self, rules: int = USUAL_RULES, seed: int = 0, max_ticks: int = 0) -> None:
        self.world = World(rules, seed, battle=True)
        self.max_ticks = max_ticks or RULES[rules].battle_ticks
        for side in BLUE, RED:
            for _ in range(TEAM_SIZE):
                self.world.add(side, Brain())

    @property
    def over(self) -> bool:
        """Whether a side is dead or the ticks have run out."""
        return self.world.over or self.world.ticks >= self.max_ticks

    @property
    def winner(self) -> int | None:
        """The side that took less damage; None for a draw, and until it is over."""
        return winner(self.world) if self.over else None

    def copy(self) -> "Battle":
        """Return a battle that plays on from here as this one would, without changing it."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), world=self.world.copy())
        return twin

    def __copy__(self) -> "Battle":
        return self.copy()

    def sensors(self, side: int) -> Rows:
        """Return a row of 18 sensors, from 0 to 1, for each unit; it is empty for a dead one."""
        return sensors_of(self.world, side)

    def step(self, outputs: Sequence[Any]) -> None:
        """Play a tick, given each side's rows of outputs. If it raises, nothing has changed."""
        if self.over:
            raise IllegalMoveError("the battle is over")
        if len(outputs) != 2:
            raise IllegalMoveError(f"expected the outputs of 2 sides, found {len(outputs)}")
        units = [self.world.units(side) for side in (BLUE, RED)]
        blue, red = (
            checked_outputs(rows, [unit.alive for unit in side])
            for rows, side in zip(outputs, units, strict=True)
        )
        for unit, row in zip(units[BLUE] + units[RED], blue + red, strict=True):
            if row:
                brain = Brain()  # a new one, since a copy of the world may have the old one
                brain.hold(row)
                self.world.set_brain(unit.id, brain)
        self.world.tick()

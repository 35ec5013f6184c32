"""What Python needs to know of the two rule sets."""

from typing import NamedTuple

BLUE, RED = 0, 1
TEAM_SIZE = 50
SENSORS = 18
HITPOINTS = 20
DIMENSIONS = (
    "stand_ground",
    "stick_together",
    "approach_enemy",
    "approach_flag",
    "hit_target",
    "avoid_fire",
)


class Rules(NamedTuple):
    outputs: int
    bias: float  # the input after the sensors
    lifetime: int  # in training
    battle_lifetime: int  # 0 is no limit
    battle_ticks: int  # after which a battle is stopped, unless told otherwise


RULES = {2011: Rules(2, 0.3, 1000, 0, 5000), 2015: Rules(4, 1.0, 10_000, 10_000, 10_001)}


class Unit(NamedTuple):
    """A unit on the field. ``heading`` is in degrees, and ``damage`` counts the hits it took."""

    id: int
    x: float
    y: float
    heading: float
    damage: int
    steps: int  # of this life
    alive: bool


def is_standing(unit: Unit) -> bool:
    """Tell whether a unit has not been shot dead. Its lifetime may still have run out."""
    return unit.alive or unit.damage < HITPOINTS


class Life(NamedTuple):
    """A unit's life so far, with its mean reward and the mean of each part of that."""

    steps: int
    reward: float
    parts: tuple[float, ...]

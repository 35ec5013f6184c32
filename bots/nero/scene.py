"""All that an experimenter sets in a world, apart from its teams."""

from collections.abc import Mapping
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from entrant.base.errors import InputError, quote
from entrant.base.unread import hint
from entrant.bots.nero.agents import Context, Turret
from entrant.bots.nero.environment import Environment
from entrant.bots.nero.teams import Team
from entrant.engines.nero.rules import DIMENSIONS
from entrant.engines.nero.world import World

SIDE = 800
MAX_TURRETS = 64

Point = tuple[float, ...]


class Scene(NamedTuple):
    """Describes a world's layout, rewards and limits. None leaves the rules' own value."""

    weights: Mapping[str, float] = MappingProxyType({})  # by dimension
    flag: Point | None = None
    spawns: Mapping[int, Point] = MappingProxyType({})  # by side
    hitpoints: int | None = None
    lifetime: int | None = None
    walls: tuple[Point, ...] = ()  # a centre, and perhaps a width and a depth
    turrets: tuple[Point, ...] = ()

    def build(self, rules: int, seed: int, *, battle: bool = False) -> Environment:
        environment = Environment(World(rules, seed, battle=battle))
        self.apply(environment.world)
        for wall in self.walls:
            environment.world.add_wall(*wall)
        if len(self.turrets) > MAX_TURRETS:
            raise InputError(f"a field has at most {MAX_TURRETS} turrets")
        for point in self.turrets:
            turret = Team(Context(rules, Random(seed)))
            turret.create_agent(Turret.ai)
            environment.add_turret(turret, point)
        return environment

    def apply(self, world: World) -> None:
        """Set those parts of the scene that can change while a world runs."""
        for name in self.weights:
            if name not in DIMENSIONS:
                known = ", ".join(DIMENSIONS) + hint(name, DIMENSIONS)
                raise InputError(f"{quote(name)} is not a reward; they are {known}")
        world.set_weights([self.weights.get(name, 0) for name in DIMENSIONS])
        world.set_flag(self.flag)
        world.set_limits(hitpoints=self.hitpoints, lifetime=self.lifetime)
        for side, point in self.spawns.items():
            world.move_spawn(side, *point)

    def require_room_for_turret(self) -> None:
        if len(self.turrets) >= MAX_TURRETS:
            raise InputError(f"a field has at most {MAX_TURRETS} turrets")


def parse_point(given: object, most: int = 2) -> Point:
    """Read a point from ``X,Y`` or a list. If ``most`` is 4, a width and a depth may follow."""
    try:
        words = given.replace(",", " ").split() if isinstance(given, str) else given
        point = tuple(map(float, words))  # type: ignore[call-overload]
    except (TypeError, ValueError, OverflowError):
        point = ()
    if len(point) not in (2, most) or not all(0 <= value <= SIDE for value in point):
        raise InputError(f"{quote(given)} is not X,Y with numbers from 0 to {SIDE}")
    return point

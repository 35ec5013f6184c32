"""A NERO battle for the replay page."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from entrant.arena.views.pages.replay_data import (
    FORFEIT,
    Notice,
    ReplayData,
    Side,
    clock_charts,
    score_chart,
    verdict,
)
from entrant.engines.nero.rules import BLUE, DIMENSIONS, HITPOINTS, RED, Unit
from entrant.engines.nero.world import World
from entrant.protocol.nero.record import SIDES, Json, entry_outputs, first_world
from entrant.protocol.notes import notes_in

MAX_FRAMES = 1000  # about; a longer battle is shown every few ticks, with all the hits between them
_FIELD = {"side": 800, "walls": [[300, 398, 200, 4]]}  # left, bottom, width, depth
_HIT = DIMENSIONS.index("hit_target")
_TURN_DEGREES = 15


def make_replay_data(record: Json, ticks: int) -> ReplayData:
    """The battle is played again for ``ticks``, which is as far as it keeps to the rules."""
    world = first_world(record)
    stride, hits = max(math.ceil((ticks - 1) / MAX_FRAMES), 1), _Hits(world)
    numbers, frames, standings = [], [], []
    for tick in range(ticks + 1):
        if tick:
            world.replay(entry_outputs(record["ticks"][tick - 1]))
            hits.look()
        if tick % stride == 0 or tick == ticks:
            numbers.append(tick)
            frames.append({"units": [_pack(world.units(s)) for s in (BLUE, RED)], **hits.take()})
            standings.append([world.standing(side) for side in (BLUE, RED)])
    sides = [
        Side(str(name), colour.capitalize(), record["winner"] == colour)
        for name, colour in zip(record["names"][:2], SIDES, strict=True)
    ]
    notes = notes_in(record)
    unexplained = {
        side: f"forfeit at tick {ticks + 1}: {sides[side].name} gave no valid answer"
        for side, colour in enumerate(SIDES)
        if colour in record["forfeits"]
    }
    notices = [Notice(FORFEIT, cause) for cause in {**unexplained, **notes.forfeits}.values()]
    seconds = [_per_frame(each, numbers) for each in [*notes.seconds, [], []][:2]]
    charts = [
        score_chart("Damage taken", ([each[1] for each in row] for row in standings), "damage"),
        score_chart("Units alive", ([each[0] for each in row] for row in standings), "alive"),
        *clock_charts(seconds, "tick" if stride == 1 else f"{stride} ticks"),
    ]
    turrets = [[bool(fixed) for fixed in record["turrets"][side]] for side in (BLUE, RED)]
    scene = {**_FIELD, "hitpoints": HITPOINTS, "turrets": turrets, "frames": frames}
    return ReplayData(
        "nero", "tick", numbers, sides, verdict(sides, "Draw"), scene, charts, notices
    )


def _pack(units: Sequence[Unit]) -> list[int]:
    """The damage of a dead unit is -1."""
    return [
        round(number)
        for unit in units
        for number in (unit.x, unit.y, unit.heading, unit.damage if unit.alive else -1)
    ]


def _per_frame(seconds: Sequence[float], numbers: list[int]) -> list[float | None]:
    """The first tick has no time, since a player is then starting up."""
    by_tick = [0.0, *seconds]
    spans = [by_tick[start:end] for start, end in zip([0, *numbers], numbers, strict=False)]
    return [round(sum(span), 5) if span and seconds else None for span in spans]


class _Shot(NamedTuple):
    """One that hit. Of those that fit a wound, the least is taken."""

    paired: bool
    tick: int
    shooter: int


class _Hits:
    """Who hit whom. The world counts each unit's hits and wounds; their aim pairs them up."""

    def __init__(self, world: World) -> None:
        world.set_weights([float(index == _HIT) for index in range(len(DIMENSIONS))])
        self._world = world
        self._damage = [0, 0]
        self._scored: dict[int, int] = {}  # by id
        self._wounds: dict[int, int] = {}
        self._recent: list[list[_Shot]] = [[], []]  # by side
        self._found: list[tuple[int, int, int]] = []

    def take(self) -> Json:
        """A hit is its side, and the places of the shooter and the target in their teams."""
        found, self._found = self._found, []
        return {"hits": found}

    def look(self) -> None:
        for side in BLUE, RED:
            if (damage := self._world.standing(1 - side)[1]) != self._damage[1 - side]:
                self._damage[1 - side] = damage
                self._pair(side)

    def _pair(self, side: int) -> None:
        """A wound shows on the tick of its shot, or on the next."""
        world, team = self._world, self._world.units(side)
        shots = [shot for shot in self._recent[side] if shot.tick >= world.ticks - 1]
        for place, unit in enumerate(team):
            life = world.life(unit.id)
            scored = round(life.parts[_HIT] * life.steps)
            if scored > self._scored.get(unit.id, 0):
                shots.append(_Shot(False, world.ticks, place))
            self._scored[unit.id] = scored
        for place, target in enumerate(world.units(1 - side)):
            for _ in range(target.damage - self._wounds.get(target.id, 0) if shots else 0):
                shot = min(shots, key=lambda shot: (_misses(team[shot.shooter], target), shot))
                shots[shots.index(shot)] = shot._replace(paired=True)
                self._found.append((side, shot.shooter, place))
            self._wounds[target.id] = target.damage
        self._recent[side] = shots


def _misses(shooter: Unit, target: Unit) -> float:
    """By how many degrees, beyond the turn that a unit may make after its shot."""
    bearing = math.degrees(math.atan2(target.y - shooter.y, target.x - shooter.x))
    return max(abs((bearing - shooter.heading + 180) % 360 - 180) - _TURN_DEGREES, 0)

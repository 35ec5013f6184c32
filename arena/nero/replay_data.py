"""A NERO battle for the replay page."""

import math
from collections.abc import Sequence

from entrant.arena.views.pages.replay_data import (
    FORFEIT,
    Notice,
    ReplayData,
    Side,
    clock_charts,
    score_chart,
    verdict,
)
from entrant.bots.nero.battle import ending_of, survivors
from entrant.engines.nero.rules import BLUE, HITPOINTS, RED, Unit, is_standing
from entrant.engines.nero.world import World
from entrant.protocol.nero.record import SIDES, Json, entry_outputs, first_world
from entrant.protocol.notes import notes_in

MAX_FRAMES = 1000  # about; a longer battle is shown every few ticks, with all the hits between them
_FIELD = {"side": 800, "walls": [[300, 398, 200, 4]]}  # left, bottom, width, depth


def make_replay_data(record: Json, ticks: int) -> ReplayData:
    """Gather what the replay page shows, by playing the battle again.

    ``ticks`` is how far the record keeps to the rules.
    """
    world = first_world(record)
    stride = max(math.ceil((ticks - 1) / MAX_FRAMES), 1)
    seats = {unit.id: (s, at) for s in (BLUE, RED) for at, unit in enumerate(world.units(s))}
    hits: list[tuple[int, int, int]] = []  # a side, and the shooter's and target's places in teams
    numbers, frames, standings = [], [], []
    for tick in range(ticks + 1):
        if tick:
            world.replay(entry_outputs(record["ticks"][tick - 1]))
            hits += [(*seats[shooter], seats[target][1]) for shooter, target in world.hits()]
        if tick % stride == 0 or tick == ticks:
            numbers.append(tick)
            frames.append({"units": [_pack(world.units(s)) for s in (BLUE, RED)], "hits": hits})
            hits = []
            standings.append([(survivors(world, s), world.standing(s)[1]) for s in (BLUE, RED)])
    _keep_wounding_hits(frames, world)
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
    finished = not record["forfeits"] and (world.over or ticks >= record["max_ticks"])
    result = verdict(sides, "Draw")
    explanation = ending_of(world) if finished else ""
    return ReplayData(
        "nero", "tick", numbers, sides, result, scene, charts, notices, explanation=explanation
    )


def _keep_wounding_hits(frames: list[Json], world: World) -> None:
    """Drop the last shots at a unit if they never counted, because it or the battle had ended."""
    wounds = [[unit.damage for unit in world.units(side)] for side in (BLUE, RED)]
    for frame in frames:
        hits, frame["hits"] = frame["hits"], []
        for side, shooter, target in hits:
            if wounds[1 - side][target]:
                wounds[1 - side][target] -= 1
                frame["hits"].append((side, shooter, target))


def _pack(units: Sequence[Unit]) -> list[int]:
    """Flatten units to x, y, heading and damage. The damage of a dead unit is -1."""
    return [
        round(number)
        for unit in units
        for number in (unit.x, unit.y, unit.heading, unit.damage if is_standing(unit) else -1)
    ]


def _per_frame(seconds: Sequence[float], numbers: list[int]) -> list[float | None]:
    """Sum a player's time for each frame of the page.

    The first tick has no time, since a player is then starting up.
    """
    by_tick = [0.0, *seconds]
    spans = [by_tick[start:end] for start, end in zip([0, *numbers], numbers, strict=False)]
    return [round(sum(span), 5) if span and seconds else None for span in spans]

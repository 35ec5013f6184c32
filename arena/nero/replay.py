"""Plays a recorded battle again from its outputs."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from entrant.arena.differences import compare
from entrant.arena.games import RecordReader, Replay
from entrant.arena.nero.feed import NeroPlayback
from entrant.arena.nero.replay_data import make_replay_data
from entrant.arena.views.nero_field import draw_field
from entrant.base.errors import InputError, reading
from entrant.bots.nero.battle import ending_of, survivors
from entrant.bots.nero.environment import winner
from entrant.engines.nero.world import World
from entrant.protocol.nero.record import (
    SIDES,
    Json,
    entry_outputs,
    first_world,
    read_record,
    tick_facts,
)


def replay_file(path: str) -> list[Replay]:
    record = read_record(path)
    with reading(path):
        world = first_world(record)
        start, ticks = tick_facts(world), record["ticks"]
        difference = next(_differences(record, world), None)
        facts: dict[str, Any] = {"game": "nero", "rules": world.rules, "ticks": len(ticks)}
        standing = ticks[-1] if ticks else start
        end = _last_world(record) if difference else world
        for side, colour in enumerate(SIDES):
            facts[colour] = told = {"name": record["names"][side]}
            with suppress(LookupError, TypeError):  # past a difference it may be nonsense
                told |= {"alive": standing["alive"][side], "damage_taken": standing["damage"][side]}
            if end and tick_facts(end)["alive"][side] == told.get("alive"):
                told["alive"] = survivors(end, side)
        facts["winner"] = record["winner"] or "neither"
        if end and tick_facts(end)["damage"] == [facts[c].get("damage_taken") for c in SIDES]:
            facts["ending"] = "forfeit" if record["forfeits"] else ending_of(end)
    return [
        Replay(
            facts,
            draw_field(world),
            difference,
            partial(make_replay_data, record, world.ticks),
            state=world,
            playback=NeroPlayback(record),
        )
    ]


def _last_world(record: Json) -> World | None:
    """Play all the recorded outputs, whatever else the record says, if they can be played."""
    world = first_world(record)
    with suppress(InputError, LookupError, TypeError, ValueError):
        if all(not world.over and world.replay(entry_outputs(e)) for e in record["ticks"]):
            return world
    return None


def _differences(record: Json, world: World) -> Iterator[str]:
    for entry in record["ticks"]:
        place = f"tick {world.ticks + 1}"
        if world.over or world.ticks >= record["max_ticks"]:
            yield f"{place}: the record goes on after the battle has ended"
        with reading(place):
            if not world.replay(entry_outputs(entry)):
                yield f"{place}: the outputs are not one set for each unit that acts"
            ours = tick_facts(world)
            yield from compare(place, {key: entry[key] for key in ours}, ours)
    side = winner(world)
    won = None if side is None else SIDES[side]
    if record["forfeits"]:
        won = next((colour for colour in SIDES if colour not in record["forfeits"]), None)
    elif not world.over and world.ticks < record["max_ticks"]:
        yield f"tick {world.ticks + 1}: the record ends before the battle does"
    yield from compare("the winner", record["winner"], won)


REPLAY = RecordReader(replay_file, (".json",), ("the battles of entrant match",))

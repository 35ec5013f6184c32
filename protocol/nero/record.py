"""A battle's record: its seed, and every unit's outputs on every tick."""

import base64
import json
import struct
from collections.abc import Sequence
from typing import Any

from entrant.base import formats
from entrant.base.errors import InputError, WrongGameError, quote, reading
from entrant.base.files import read_text
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.rules import BLUE, RED
from entrant.engines.nero.world import World
from entrant.protocol.json_records import (
    keys,
    parse_record,
    require_at_most,
    starts_as_object,
    warn_of_unknown_keys,
    whole_if_it_is,
)
from entrant.protocol.notes import NOTES_KEY, NOTES_KEYS

FORMAT = "entrant-nero-battle"
SIDES = ("blue", "red")
MAX_TICKS = 20_000  # so that a record fits the limit on files
_KEYS = keys(
    "format version rules seed max_ticks names turrets forfeits winner",
    ticks=keys("outputs alive damage centre"),
    **{NOTES_KEY: NOTES_KEYS},
)

Json = dict[str, Any]


def first_world(record: Json) -> World:
    world = World(record["rules"], int(record["seed"]), battle=True)
    for side in BLUE, RED:
        for fixed in record["turrets"][side]:
            world.add(side, Brain(), fixed=fixed)
    return world


def tick_facts(world: World) -> Json:
    """Describe each side after a tick.

    Centres are rounded, which also lets records made with the C library's sines verify.
    """
    alive, damage, centres = zip(*(world.standing(side) for side in (BLUE, RED)), strict=True)
    rounded = [[round(value, 3) for value in centre] for centre in centres]
    return {"alive": list(alive), "damage": list(damage), "centre": rounded}


def tick_entry(world: World) -> Json:
    outputs = world.recorded()
    data = struct.pack(f"<{len(outputs)}f", *outputs)
    return {"outputs": base64.b64encode(data).decode(), **tick_facts(world)}


def entry_outputs(entry: Json) -> Sequence[float]:
    data = base64.b64decode(entry["outputs"], validate=True)
    if len(data) % 4:
        raise InputError("the outputs end in the middle of a number")
    return struct.unpack_from(f"<{len(data) // 4}f", data)


def record_text(header: Json, ticks: list[Json]) -> str:
    """Write a battle's record as JSON, with a line for each tick."""
    start = json.dumps({"format": FORMAT, "version": formats.BATTLE.version, **header})[:-1]
    lines = ",\n".join(json.dumps(tick, separators=(",", ":")) for tick in ticks)
    return f'{start}, "ticks": [\n{lines}\n]}}\n'


def read_record(path: str) -> Json:
    text = read_text(path)
    record = None
    if starts_as_object(text) and f'"{FORMAT}"' in text:
        require_at_most(path, text.count('"centre"') - len(SIDES), MAX_TICKS, "ticks")
        record = parse_record(path, text, whole_if_it_is)
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise WrongGameError(f"{path}: not a NERO battle")
    with reading(path):
        record, ticks = formats.BATTLE.upgrade(record), len(record["ticks"])
        for key in "names", "turrets":
            if not isinstance(record[key], list) or len(record[key]) != len(SIDES):
                raise InputError(f"the field '{key}' is not an array with an item for each side")
        for colour in record["forfeits"]:
            if colour not in SIDES:
                raise InputError(f"the field 'forfeits' has {quote(colour)}, not blue or red")
    require_at_most(path, ticks, MAX_TICKS, "ticks")
    warn_of_unknown_keys(path, _KEYS, [record])
    return record

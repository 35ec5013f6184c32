"""``.hlt`` files: one JSON object, plain or in a zstd frame."""

import json
import re

from entrant.base.errors import WrongGameError
from entrant.base.files import read_text
from entrant.engines.halite.constants import DEFAULTS, MAX_TURNS, require_simulated
from entrant.engines.halite.state import State
from entrant.protocol.halite.recorder import COUNTERS, Json
from entrant.protocol.json_records import (
    EACH,
    keys,
    parse_record,
    require_at_most,
    starts_as_object,
    warn_of_unknown_keys,
    whole_if_it_is,
)
from entrant.protocol.notes import NOTES_KEY, NOTES_KEYS

FAILED_NAME = "(failed to initialize)"
LAST_ENGINE = (1, 2, 2)
_VERSION = re.compile(r"v?([0-9]+(?:\.[0-9]+){1,2})")
_LATER_COMMITS = re.compile(r"\.[0-9]+\.g[0-9a-f]+$")  # as git describes a build between releases
_MARK = re.compile(r'"(ENGINE_VERSION|GAME_CONSTANTS|full_frames)"')
_TURNS = re.compile(rb'"MAX_TURNS"\s*:\s*([0-9]{1,9})')
_SHIP_BYTES = 160  # on one turn: its place, its move and the cell that it digs

# Ships and events are not listed, since every key of theirs is compared.
_KEYS = keys(
    "ENGINE_VERSION REPLAY_FILE_VERSION map_generator_seed number_of_players",
    GAME_CONSTANTS=keys([*DEFAULTS, "game_seed", "map_width", "map_height"]),
    full_frames=keys(
        "deposited energy entities events",
        cells=keys("production x y"),
        moves={EACH: keys("type id direction")},
    ),
    game_statistics=keys(
        "execution_time map_total_halite number_turns",
        player_statistics=keys(
            f"{' '.join(COUNTERS)} average_entity_distance final_production last_turn_alive "
            "mining_efficiency player_id random_id rank total_bonus total_mined "
            "ships_captured ships_given total_mined_from_captured",
            halite_per_dropoff=keys("x y"),
        ),
    ),
    players=keys("energy entities name player_id", factory_location=keys("x y")),
    production_map=keys("width height map_generator", grid=keys("energy")),
    **{NOTES_KEY: NOTES_KEYS},
)


def pack_replay(replay: Json, *, compress: bool = True) -> bytes:
    import zstandard

    data = json.dumps(replay, separators=(",", ":")).encode()
    return zstandard.compress(data, 6) if compress else data


def room(start: bytes) -> int:
    """Return the most bytes that a game of this length fills: four ships may join each turn."""
    return 2 * int(found[1]) ** 2 * _SHIP_BYTES if (found := _TURNS.search(start)) else 0


def read_replay(path: str) -> Json:
    text = read_text(path, room)
    if not (starts_as_object(text) and _MARK.search(text)):
        raise WrongGameError(f"{path}: not a Halite replay")
    require_at_most(path, text.count('"moves"') - 2, MAX_TURNS, "turns")
    replay: Json = parse_record(path, text, whole_if_it_is, room)
    warn_of_unknown_keys(path, _KEYS, [replay])
    return replay


def engine_of(replay: Json) -> tuple[int, ...]:
    """Return the version of the engine that played it. One that does not say is the last."""
    found = _VERSION.match(_LATER_COMMITS.sub("", str(replay.get("ENGINE_VERSION"))[:100]))
    return tuple(map(int, found[1].split("."))) if found else LAST_ENGINE


def players_of(replay: Json) -> list[Json]:
    return sorted(replay["players"], key=lambda player: player["player_id"])


def first_state(replay: Json) -> State:
    halite = [[cell["energy"] for cell in row] for row in replay["production_map"]["grid"]]
    places = [player["factory_location"] for player in players_of(replay)]
    shipyards = [(place["x"], place["y"]) for place in places]
    seed = int(replay.get("map_generator_seed", 0))
    old = engine_of(replay) < (1, 1, 6)
    state = State(halite, shipyards, replay["GAME_CONSTANTS"], seed=seed, old_spawns=old)
    require_simulated(state.constants)
    return state


def is_abandoned(replay: Json, turn: int) -> bool:
    """Tell whether the record stops in this turn.

    The official engine leaves a strict game in the middle of a turn, without its orders.
    """
    frames, rules = replay["full_frames"], replay["GAME_CONSTANTS"]
    return bool(
        rules.get("STRICT_ERRORS") and turn == len(frames) - 2 and not frames[turn]["moves"]
    )


def recorded_orders(frame: Json, seats: int) -> list[str | None]:
    """Return a line for each player, or None from the turn of its ejection."""
    found = [frame["moves"].get(str(seat)) for seat in range(seats)]
    return [None if moves is None else " ".join(map(_spell, moves)) for moves in found]


def recorded_spawn_order(frame: Json, seats: int) -> list[int]:
    """Recover the order in which the players spawned their ships on a turn.

    That order is an accident of the C++ library, so it may differ in replays from other systems.
    """
    spawns = sorted((e["id"], e["owner_id"]) for e in frame["events"] if e["type"] == "spawn")
    usual = list(reversed(range(seats)))
    order = [owner for _, owner in spawns if owner in usual]
    return usual if order == sorted(order, reverse=True) else list(dict.fromkeys(order + usual))


def _spell(move: Json) -> str:
    return " ".join(str(move[key]) for key in ("type", "id", "direction") if key in move)

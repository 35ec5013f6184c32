"""The game's constants, under the official engine's names."""

import json
from collections.abc import Mapping
from typing import Any

from entrant.base.errors import InputError, quote

MAX_SIDE = 128
MAX_AMOUNT = 10**9  # of halite in a cell, a hold or a price
MAX_TURNS = 100_000
PLAYER_COUNTS = (1, 2, 4)

Constants = dict[str, Any]

# Each constant's default, least and greatest value. The default's type is the constant's.
_TABLE: dict[str, tuple[float, float, float]] = {
    "CAPTURE_ENABLED": (False, 0, 1),
    "CAPTURE_RADIUS": (3, 0, MAX_AMOUNT),
    "DEFAULT_MAP_HEIGHT": (48, 0, MAX_AMOUNT),
    "DEFAULT_MAP_WIDTH": (48, 0, MAX_AMOUNT),
    "DROPOFF_COST": (4000, 0, MAX_AMOUNT),
    "DROPOFF_PENALTY_RATIO": (4, 0, MAX_AMOUNT),
    "EXTRACT_RATIO": (4, 1, MAX_AMOUNT),
    "FACTOR_EXP_1": (2.0, 0, 20),
    "FACTOR_EXP_2": (2.0, 0, 20),
    "INITIAL_ENERGY": (5000, 0, MAX_AMOUNT),
    "INSPIRATION_ENABLED": (True, 0, 1),
    "INSPIRATION_RADIUS": (4, 0, 2 * MAX_SIDE),
    "INSPIRATION_SHIP_COUNT": (2, 0, MAX_AMOUNT),
    "INSPIRED_BONUS_MULTIPLIER": (2.0, 0, 1000),
    "INSPIRED_EXTRACT_RATIO": (4, 1, MAX_AMOUNT),
    "INSPIRED_MOVE_COST_RATIO": (10, 1, MAX_AMOUNT),
    "MAX_CELL_PRODUCTION": (1000, 0, MAX_AMOUNT),
    "MAX_ENERGY": (1000, 1, MAX_AMOUNT),
    "MAX_PLAYERS": (16, 1, MAX_AMOUNT),
    "MAX_TURNS": (500, 0, MAX_TURNS),
    "MAX_TURN_THRESHOLD": (64, 0, MAX_AMOUNT),
    "MIN_CELL_PRODUCTION": (900, 0, MAX_AMOUNT),
    "MIN_TURNS": (400, 0, MAX_TURNS),
    "MIN_TURN_THRESHOLD": (32, 0, MAX_AMOUNT),
    "MOVE_COST_RATIO": (10, 1, MAX_AMOUNT),
    "NEW_ENTITY_ENERGY_COST": (1000, 0, MAX_AMOUNT),
    "PERSISTENCE": (0.7, 0, 10),
    "SHIPS_ABOVE_FOR_CAPTURE": (3, 0, MAX_AMOUNT),
    "STRICT_ERRORS": (False, 0, 1),
}
DEFAULTS: Mapping[str, Any] = {name: entry[0] for name, entry in _TABLE.items()}


def complete(given: Mapping[str, object]) -> Constants:
    """The defaults, with every constant that ``given`` names. Other keys are left out."""
    constants = dict(DEFAULTS)
    for name, (default, least, most) in _TABLE.items():
        value = given.get(name, default)
        kind = type(default)
        if not (isinstance(value, int | float) and least <= value <= most and kind(value) == value):
            wanted = "a whole number" if kind is int else "a number"
            wanted = "true or false" if kind is bool else f"{wanted} from {least} to {most}"
            raise InputError(f"{name} must be {wanted}, not {quote(json.dumps(value))}")
        constants[name] = kind(value)
    return constants


def require_simulated(constants: Constants) -> None:
    if constants["CAPTURE_ENABLED"]:
        raise InputError("CAPTURE_ENABLED is not supported: the contest never used captures")


def game_length(constants: Constants, longer_side: int) -> int:
    """MIN_TURNS on small maps, rising to MAX_TURNS at the upper threshold."""
    least, most = constants["MIN_TURNS"], constants["MAX_TURNS"]
    low, high = constants["MIN_TURN_THRESHOLD"], constants["MAX_TURN_THRESHOLD"]
    if longer_side <= low or least == most:
        return int(least)
    if high <= low or most < least:
        raise InputError("MAX_TURNS and MAX_TURN_THRESHOLD must be above their MIN_ twins")
    return int(least + int((longer_side - low) / (high - low) * (most - least)))

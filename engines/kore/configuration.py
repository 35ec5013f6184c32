"""A game's configuration, under Kaggle's names."""

import json
from collections.abc import Mapping
from typing import Any

from entrant.base.errors import InputError, quote

MAX_SIZE = 64
MAX_STEPS = 10_000
MAX_SHIPS = 100_000  # in one fleet or shipyard of a given position
MAX_SEED = 2**32 - 1
PLAYER_COUNTS = (1, 2, 4)
OVERAGE_SECONDS = 60

Configuration = dict[str, Any]

# Each key's default, least and greatest value, and whether it is a whole number.
_TABLE: dict[str, tuple[float, float, float, bool]] = {
    "episodeSteps": (400, 1, MAX_STEPS, True),
    "actTimeout": (3, 0, 10**9, False),
    "runTimeout": (9600, 0, 10**12, False),
    "startingKore": (2750, 0, 10**15, True),
    "size": (21, 2, MAX_SIZE, True),
    "spawnCost": (10.0, 0, 10**15, False),
    "convertCost": (50, 0, 10**9, True),
    "regenRate": (0.02, 0, 10**6, False),
    "maxRegenCellKore": (500, 0, 10**15, True),
    "agentTimeout": (60, 0, 10**9, False),
}


def complete(given: Mapping[str, Any]) -> Configuration:
    """The defaults, with every value that ``given`` names. Other keys are left out."""
    if not isinstance(given, Mapping):
        raise InputError("the configuration must be a JSON object")
    configuration: Configuration = {}
    for key, (default, least, most, whole) in _TABLE.items():
        value = given.get(key, default)
        fits = type(value) in (int, float) and least <= value <= most
        if not fits or (whole and value != int(value)):
            wanted = f"a {'whole ' * whole}number from {least} to {most}"
            raise InputError(f"{key} must be {wanted}, not {quote(json.dumps(value, default=str))}")
        configuration[key] = int(value) if whole else value
    if isinstance(seed := given.get("randomSeed"), int | float) and seed % 1 == 0:
        configuration["randomSeed"] = int(seed)
    return configuration

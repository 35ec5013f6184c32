"""A new board from a seed, as the official game starts it."""

import math
from collections.abc import Mapping
from typing import Any

from entrant.base.errors import InputError
from entrant.engines.kore.configuration import MAX_SEED, PLAYER_COUNTS, complete
from entrant.engines.kore.state import State

OPENING_BANK = 500


def new_board(seed: int, players: int = 2, configuration: Mapping[str, Any] | None = None) -> State:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"a seed is from 0 to {MAX_SEED}, not {seed}")
    rules = complete({**(configuration or {}), "randomSeed": seed})
    size = rules["size"]
    starts = starting_cells(size, players)
    assets = [[OPENING_BANK, {f"0-{n}": [cell, 0, 0]}, {}] for n, cell in enumerate(starts, 1)]
    state = State({"kore": [0] * size**2, "players": assets}, rules)
    state._scatter(seed)
    return state


def starting_cells(size: int, players: int) -> list[int]:
    near, middle, far = size // 4, size // 2, 3 * size // 4
    if players not in PLAYER_COUNTS:
        raise InputError(f"a board is for 1, 2 or 4 players, not {players}")
    places = {
        1: [(middle, middle)],
        2: [(middle - near, near), (middle + near, math.ceil(3 * size / 4) - 1)],
        4: [(near + 1, near - 1), (near - 1, far - 1), (far + 1, near + 1), (far - 1, far + 1)],
    }
    cells = [row * size + column for row, column in places[players]]
    if len({cell for cell in cells if 0 <= cell < size * size}) < players:
        raise InputError(f"a board of size {size} has no room for {players} players")
    return cells

"""The official board generator. It makes the same draws from Python's and NumPy's generators."""

import math
from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np

from entrant.base.errors import InputError
from entrant.engines.kore.configuration import MAX_SEED, PLAYER_COUNTS, complete
from entrant.engines.kore.state import State

OPENING_BANK = 500
NOISE_SCALE, CENTRE_SCALE = 300.0, 500.0


def new_board(seed: int, players: int = 2, configuration: Mapping[str, Any] | None = None) -> State:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"a seed is from 0 to {MAX_SEED}, not {seed}")
    rules = complete({**(configuration or {}), "randomSeed": seed})
    size = rules["size"]
    starts, quarter = starting_cells(size, players), _quarter(seed, math.ceil(size / 2))
    total = sum(map(sum, quarter)) or 1
    folded = [min(line, size - 1 - line) for line in range(size)]
    kore = [
        int(quarter[row][column] * rules["startingKore"] / total / 4)
        for row in folded
        for column in folded
    ]
    for cell in starts:
        kore[cell] = 0
    assets = [[OPENING_BANK, {f"0-{n}": [cell, 0, 0]}, {}] for n, cell in enumerate(starts, 1)]
    return State({"kore": kore, "players": assets}, rules)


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


def _quarter(seed: int, side: int) -> list[list[int]]:
    random, legacy = Random(seed), np.random.RandomState(seed)
    grid = np.zeros((side, side), np.int64)
    for deposit in range(side):
        for first in 0, side // 2:  # anywhere, and then near the board's centre
            grid[random.randint(first, side - 1), random.randint(first, side - 1)] = deposit**2
    grid[4 * grid > side] *= 2
    noise = legacy.gumbel(0, NOISE_SCALE, grid.shape).astype(np.int64).clip(0)
    grid += noise * legacy.binomial(1, 0.5, grid.shape)
    rich = side // 4
    centre = legacy.gumbel(0, CENTRE_SCALE, (rich, rich)).astype(np.int64).clip(0)
    grid[side - rich :, side - rich :] += centre
    for row in range(side):
        for column in range(row + 1, side - row):
            grid[row, column] = grid[column, row]
    return [[int(amount) for amount in row] for row in grid]

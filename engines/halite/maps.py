"""What the official engine makes of a seed: the map, its size, and the lots that break ties."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.engines.halite.constants import DEFAULTS, MAX_SIDE, PLAYER_COUNTS
from entrant.engines.halite.state import State

SIZES = (32, 40, 48, 56, 64)
MAX_SEED = 2**32 - 1
_TWISTER_WORDS = 624

Point = tuple[int, int]


class Map(NamedTuple):
    halite: list[list[int]]  # by y, then x
    shipyards: list[Point]


def twister(seed: int) -> Random:
    """MT19937 with its classic seeding, which ``Random(seed)`` does not use."""
    words = [seed & MAX_SEED]
    for index in range(1, _TWISTER_WORDS):
        words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + index) & MAX_SEED)
    random = Random()
    random.setstate((3, (*words, _TWISTER_WORDS), None))
    return random


def default_size(seed: int) -> int:
    return SIZES[twister(seed).getrandbits(32) % len(SIZES)]


def tie_breakers(seed: int, players: int) -> list[int]:
    random = twister(seed)
    return [random.getrandbits(32) for _ in range(players)]


def tile_size(size: Point, players: int) -> Point:
    """Of the part that is mirrored for each player. An odd last column or row is left bare."""
    width, height = size
    if players not in PLAYER_COUNTS:
        raise InputError(f"a map is for 1, 2 or 4 players, not {players}")
    columns, rows = min(players, 2), max(players // 2, 1)
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(f"a map's sides are 1 to {MAX_SIDE} cells, not {width} by {height}")
    if width < columns or height < rows:
        raise InputError(f"a map of {width} by {height} cannot be mirrored for {players} players")
    return width // columns, height // rows


def generate(
    seed: int, width: int, height: int, players: int, constants: Mapping[str, float] = DEFAULTS
) -> Map:
    across, down = tile_size((width, height), players)
    if constants["MAX_CELL_PRODUCTION"] < constants["MIN_CELL_PRODUCTION"]:
        raise InputError("MAX_CELL_PRODUCTION must be at least MIN_CELL_PRODUCTION")
    x, y = across // 2, down // 2
    if 16 <= across <= 40 and 16 <= down <= 40:
        x, y = _inset(across), _inset(down) if players > 2 else y
    far_x, far_y = 2 * across - 1 - x, 2 * down - 1 - y
    shipyards = [(x, y), (far_x, y), (x, far_y), (far_x, far_y)][:players]
    state = State([[0] * width] * height, shipyards, constants)
    state._scatter(seed & MAX_SEED)
    return Map(state.halite(), shipyards)


def _inset(side: int) -> int:
    return int(8 + (side - 16) / 24 * 20)

"""The official fractal map generator, bit for bit as GNU C++ runs it."""

import math
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.engines.halite.constants import DEFAULTS, MAX_SIDE, PLAYER_COUNTS

SIZES = (32, 40, 48, 56, 64)
MAX_SEED = 2**32 - 1
_TWISTER_WORDS = 624

Point = tuple[int, int]
_Field = list[list[float]]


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
    rows = _tile(twister(seed), across, down, constants)
    x, y = across // 2, down // 2
    if 16 <= across <= 40 and 16 <= down <= 40:
        x, y = _inset(across), _inset(down) if players > 2 else y
    rows[y][x] = 0
    far_x, far_y = 2 * across - 1 - x, 2 * down - 1 - y
    shipyards = [(x, y), (far_x, y), (x, far_y), (far_x, far_y)]
    if players > 1:
        rows = [row + row[::-1] + [0] * (width % 2) for row in rows]
    if players > 2:
        rows += [row.copy() for row in reversed(rows)] + [[0] * width] * (height % 2)
    return Map(rows, shipyards[:players])


def _inset(side: int) -> int:
    return int(8 + (side - 16) / 24 * 20)


def _tile(
    random: Random, width: int, height: int, constants: Mapping[str, float]
) -> list[list[int]]:
    least, most = int(constants["MIN_CELL_PRODUCTION"]), int(constants["MAX_CELL_PRODUCTION"])
    if most < least:
        raise InputError("MAX_CELL_PRODUCTION must be at least MIN_CELL_PRODUCTION")
    noise = [
        [math.pow(_uniform(random), constants["FACTOR_EXP_1"]) for _ in range(width)]
        for _ in range(height)
    ]
    octaves = reversed(range(min(width, height).bit_length() - 1))
    total, weight = [[0.0] * width for _ in range(height)], 1.0
    for layer in [*(_smoothed(noise, 1 << octave) for octave in octaves), noise]:
        for row, added in zip(total, layer, strict=True):
            row[:] = [a + weight * b for a, b in zip(row, added, strict=True)]
        weight *= constants["PERSISTENCE"]
    total = [[math.pow(value, constants["FACTOR_EXP_2"]) for value in row] for row in total]
    peak = least + random.getrandbits(32) % (most - least + 1)
    scale = peak / (max(map(max, total)) or 1.0)
    return [[_round_half_up(value * scale) for value in row] for row in total]


def _uniform(random: Random) -> float:
    low, high = random.getrandbits(32), random.getrandbits(32)
    return min((low + high * 2.0**32) / 2.0**64, math.nextafter(1.0, 0.0))


def _smoothed(noise: _Field, spacing: int) -> _Field:
    """Every ``spacing``-th sample, interpolated across and then down, with wrapping."""

    def blends(length: int) -> list[tuple[int, int, float]]:
        samples = -(-length // spacing)
        return [
            (at // spacing, (at // spacing + 1) % samples, at % spacing / spacing)
            for at in range(length)
        ]

    columns = blends(len(noise[0]))
    rows = [
        [(1 - t) * row[a * spacing] + t * row[b * spacing] for a, b, t in columns]
        for row in noise[::spacing]
    ]
    return [
        [(1 - t) * top + t * bottom for top, bottom in zip(rows[a], rows[b], strict=True)]
        for a, b, t in blends(len(noise))
    ]


def _round_half_up(value: float) -> int:
    return int(value) + (value % 1 >= 0.5)

"""A game's setup is its map: ``SEED`` or ``SEED/WIDTHxHEIGHT``."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from entrant.arena.seeds import map_seeds
from entrant.base.errors import InputError, quote
from entrant.engines.halite.maps import MAX_SEED, Point, default_size


class Setup(NamedTuple):
    seed: int
    size: Point | None  # None leaves it to the seed

    def __str__(self) -> str:
        return "{}/{}x{}".format(self.seed, *self.size) if self.size else str(self.seed)

    def traits(self) -> dict[str, str]:
        return {"size": "{}x{}".format(*self.size or [default_size(self.seed)] * 2)}


def parse_setup(text: str) -> Setup:
    found = re.fullmatch(r"([0-9]{1,10})(?:/([0-9]{1,4})x([0-9]{1,4}))?", text.strip().lower())
    if not found or int(found[1]) > MAX_SEED:
        raise InputError(f"{quote(text)} is not SEED or SEED/WxH, with a seed up to {MAX_SEED}")
    return Setup(int(found[1]), (int(found[2]), int(found[3])) if found[2] else None)


def deal(run_seed: int, size: Point | None) -> Iterator[str]:
    return (str(Setup(seed, size)) for seed in map_seeds(run_seed, MAX_SEED))

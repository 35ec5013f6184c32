"""Chooses which of a pool's players a tuning trial meets."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Rival = TypeVar("Rival")


def rivals_for(trial: int, seats: int, pool: Sequence[Rival]) -> list[Rival]:
    """Return a rival for each other seat. The first goes round the pool, and the rest are drawn."""
    return [pool[trial % len(pool)], *Random(trial).choices(pool, k=seats - 2)]


def seat_for(trial: int, seats: int, pool: Sequence[object]) -> int:
    """Return the tuned bot's seat, which moves on after each round of the pool."""
    return trial // len(pool) % seats

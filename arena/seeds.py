"""Map seeds for a run."""

from collections.abc import Iterator
from itertools import count

_STRIDE = 1_000_003  # so that runs with nearby seeds of their own share no map


def map_seeds(run_seed: int, most: int) -> Iterator[int]:
    """From 1 to ``most``, with none repeated until all are used."""
    return (number % most + 1 for number in count(run_seed * _STRIDE))

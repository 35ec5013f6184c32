"""Map seeds for a run."""

from collections.abc import Iterator
from itertools import count

from entrant.base.errors import InputError, quote

_STRIDE = 1_000_003  # so that runs with nearby seeds of their own share no map


def map_seeds(run_seed: int, most: int) -> Iterator[int]:
    """Yield map seeds from 1 to ``most``, with none repeated until all are used."""
    return (number % most + 1 for number in count(run_seed * _STRIDE))


def checked_seed(setup: str, most: int) -> str:
    """Return a user's own seed in proper form, or raise InputError."""
    if not (setup.isdecimal() and len(setup) < 20 and int(setup) <= most):
        raise InputError(f"{quote(setup)} is not a seed from 0 to {most}")
    return str(int(setup))

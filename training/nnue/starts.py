"""Starts some games of self-play from positions that self-play alone would seldom learn."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.base.unread import warn
from entrant.training.run import Arrays

Start = tuple[str, tuple[int, ...]]  # a variant, and the codes of the moves that lead there
MOST_STARTS = 5_000  # of each sort in a generation, since every task carries them


class Pool(NamedTuple):
    share: float  # of all games
    starts: Sequence[Start]


class Starter(NamedTuple):
    """Holds a game's functions for such starts."""

    read: Callable[[Path], list[Start]]  # lists the positions in a file of records
    overturned: Callable[[Arrays], list[Start]]  # lists where packed games refuted their own search
    play: Callable[[Sequence[Pool], str, int, Sequence[str]], Arrays]  # as ``Method.play`` does


def read_all(starter: Starter, paths: Sequence[Path]) -> list[Start]:
    """Read the starts of all the files. It is an error only if none of them has any."""
    found = {path: starter.read(path) for path in paths}
    for path in (path for path, starts in found.items() if not starts):
        if not any(found.values()):
            raise InputError(f"{path}: it has no position to start from")
        warn(f"{path}: it has no position to start from, so it is left out")
    return [start for starts in found.values() for start in starts]


def pool_of(share: float, starts: Sequence[Start], random: Random) -> Pool:
    return Pool(share, random.sample(starts, min(len(starts), MOST_STARTS)))


def start_from(pools: Sequence[Pool], random: Random) -> Start | None:
    """Pick a game's start, or None for an ordinary opening."""
    for share, starts in pools:
        if starts and random.random() < share:
            return random.choice(starts)
    return None

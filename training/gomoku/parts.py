"""Factorises the pattern tables: says which entries share which parts."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from itertools import combinations, product

import numpy as np

from entrant.engines.gomoku.shapes import pattern_shapes, pattern_threats
from entrant.training.factorisation import Indices

_OPEN_ONE = 3  # shapes up to this one hold no stone


def pair_parts(shapes: Mapping[str, tuple[int, ...]]) -> tuple[Indices, Indices]:
    """Pair each entry, in the tables' flat order, with each of the parts that it sums."""
    return _pair_parts(tuple(shapes.items()))


@cache
def _pair_parts(shapes: tuple[tuple[str, tuple[int, ...]], ...]) -> tuple[Indices, Indices]:
    patterns = list(zip(pattern_shapes(), pattern_threats(), strict=True))
    numbers: dict[Hashable, int] = {}
    pairs = []
    places = ((name, place) for name, shape in shapes for place in product(*map(range, shape)))
    for entry, (name, place) in enumerate(places):
        if name.startswith("cell"):
            parts = _cell_parts(place[0], place[2], *patterns[place[1]])
        else:
            parts = _plain_parts(name, place)
        pairs += [(entry, numbers.setdefault((name, part), len(numbers))) for part in parts]
    entry_of, part_of = np.array(pairs).T
    return entry_of.copy(), part_of.copy()


def _cell_parts(role: int, side: int, shapes: tuple[int, ...], threat: int) -> Iterator[Hashable]:
    """Yield what a pattern shares with others: shapes, pairs of shapes and threat, in any role."""
    live = [shape for shape in shapes if shape > _OPEN_ONE]
    traits = [*live, *combinations(live, 2), f"threat {threat}", ("live", *live)]
    for trait in traits if live else []:
        yield side, trait
        if role:
            yield role, side, trait
    yield side, shapes


def _plain_parts(name: str, place: tuple[int, ...]) -> Iterator[Hashable]:
    if name == "reply_rank":  # by distances, which are alike when swapped
        yield place[0], max(place[1:]), min(place[1:])
        return
    yield place[1:]
    if place[0]:
        yield "role", place
    if name != "count_value":
        yield "first", place[1]
        yield "second", place[2]

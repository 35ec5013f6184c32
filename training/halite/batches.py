"""Draws batches from the examples on disk. Only a few numbers for each game stay in memory."""

from collections import defaultdict
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from entrant.bots.halite.features import ACTION_LETTERS
from entrant.engines.halite.maps import Point
from entrant.training.halite.examples import MOVE, NO_LABEL, Example
from entrant.training.halite.store import Game

HELD_OUT_ONE_IN = 20


def split(games: Sequence[Game]) -> tuple[list[Game], list[Game]]:
    """Split games by map into a training set and a held-out set, which a lone map leaves empty."""
    seeds = {game.map_seed for game in games}
    held = {seed for seed in seeds if crc32(str(seed).encode()) % HELD_OUT_ONE_IN == 0}
    if not 0 < 2 * len(held) <= len(seeds):
        held = set(sorted(seeds)[1:2])
    learnt = [game for game in games if game.map_seed not in held]
    return learnt, [game for game in games if game.map_seed in held]


class Sampler:
    """Draws examples uniformly. Those of one batch have the same map size."""

    def __init__(self, games: Sequence[Game]) -> None:
        by_size: defaultdict[Point, list[Game]] = defaultdict(list)
        for game in games:
            by_size[game.size].append(game)
        self._groups = list(by_size.values())
        self._ends = [np.cumsum([game.turns for game in group]) for group in self._groups]
        totals = np.array([ends[-1] for ends in self._ends])
        self._shares = totals / totals.sum()

    def draw(self, random: np.random.Generator, count: int) -> Example:
        """Draw a batch, augmented by random mirrors and shifts."""
        group = random.choice(len(self._groups), p=self._shares)
        games, ends = self._groups[group], self._ends[group]
        transposed, drawn = bool(random.integers(2)), []
        for number in random.integers(ends[-1], size=count).tolist():
            index = int(np.searchsorted(ends, number, side="right"))
            example = games[index].example(int(ends[index]) - 1 - number)
            north_south, west_east = random.random(2) < 0.5
            example = mirrored(example, north_south, west_east, transposed)
            drawn.append(_shifted(example, random.integers(example.board.shape[:2]).tolist()))
        return Example(*(np.stack(field) for field in zip(*drawn, strict=True)))


def mirrored(example: Example, north_south: bool, west_east: bool, transposed: bool) -> Example:
    board, extras, labels = example
    letters = "".join(ACTION_LETTERS)
    if north_south:
        board, labels, letters = board[::-1], labels[::-1], _swap(letters, "ns", "sn")
    if west_east:
        board, labels, letters = board[:, ::-1], labels[:, ::-1], _swap(letters, "we", "ew")
    if transposed:
        board, labels = board.swapaxes(0, 1), labels.swapaxes(0, 1)
        letters = _swap(letters, "nswe", "wens")
    labels = labels.copy()
    moves, actions = labels[..., MOVE], np.array([ACTION_LETTERS.index(each) for each in letters])
    moves[moves != NO_LABEL] = actions[moves[moves != NO_LABEL]]
    return Example(board, extras, labels)


def _swap(letters: str, old: str, new: str) -> str:
    return letters.translate(str.maketrans(old, new))


def _shifted(example: Example, shift: list[int]) -> Example:
    board, extras, labels = example
    return Example(np.roll(board, shift, (0, 1)), extras, np.roll(labels, shift, (0, 1)))

"""Stores games for a net to learn from: a row for each move, whose position is replayed."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.bots.gomoku.policy_bot import cell_of
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import spell
from entrant.engines.gomoku.planes import Planes
from entrant.training.run import joined

SYMMETRIES = 8
POLICY_MOVES = 12  # the most visited ones; the rest have next to no visits

Array = NDArray[Any]
Rows = dict[str, Array]


class Variant(NamedTuple):
    side: int
    rule: str

    def board(self) -> Board:
        return Board(size=self.side, rule=self.rule)


class SearchTarget(NamedTuple):
    """Holds the policy and value targets of one position."""

    shares: Mapping[str, float]  # by move, the greatest first
    chance: float  # the mover's, of winning


def encode(planes: Planes, board: Board) -> Array:
    """Return a position's input planes, as ``[height, width, planes]``."""
    width, height = board.size
    return np.frombuffer(planes.encode(board), np.int8).reshape(height, width, -1)


@cache
def symmetries(side: int) -> Array:
    """Return where each cell goes under each symmetry."""
    grid = np.arange(side * side).reshape(side, side)
    return np.array([np.rot90(each, n).ravel() for each in (grid, grid.T) for n in range(4)])


def game_rows(moves: Sequence[str], lessons: Sequence[SearchTarget], side: int) -> Rows:
    """Pack a game. ``lessons`` has the targets of its last moves; its opening has none."""
    size, count = (side, side), len(moves)
    rows: Rows = {
        "played": np.array([cell_of(move, size) for move in moves], np.int16),
        "ply": np.arange(count, dtype=np.int16),
        "cells": np.zeros((count, POLICY_MOVES), np.int16),
        "shares": np.zeros((count, POLICY_MOVES), np.float16),
        "chance": np.zeros(count, np.float32),
    }
    for row, target in enumerate(lessons, count - len(lessons)):
        best = list(target.shares)[:POLICY_MOVES]
        shares = np.array([target.shares[move] for move in best])
        rows["cells"][row, : len(best)] = [cell_of(move, size) for move in best]
        rows["shares"][row, : len(best)] = shares / shares.sum()
        rows["chance"][row] = target.chance
    return rows


class Examples:
    def __init__(self, parts: Sequence[Rows], variant: Variant, planes: Planes) -> None:
        self._rows = joined(parts)
        self._taught = np.flatnonzero(self._rows["shares"][:, 0])
        self._variant, self._planes, self._board = variant, planes, variant.board()
        self._moves = [spell((x, y)) for y in range(variant.side) for x in range(variant.side)]

    def __len__(self) -> int:
        return len(self._taught)

    def draw(self, count: int, random: np.random.Generator) -> Rows:
        """Draw positions, each under a random symmetry, with their planes, policy and chance."""
        rows, side, board = self._rows, self._variant.side, self._board
        chosen = random.choice(self._taught, count)
        turned = symmetries(side)[random.integers(SYMMETRIES, size=count)]
        planes = np.empty((count, side, side, len(self._planes.names)), np.float32)
        policy = np.zeros((count, side * side), np.float32)
        for number, (row, symmetry) in enumerate(zip(chosen.tolist(), turned, strict=True)):
            board.undo(board.ply)
            for cell in symmetry[rows["played"][row - int(rows["ply"][row]) : row]].tolist():
                board.play(self._moves[cell])
            planes[number] = encode(self._planes, board)
        cells = np.take_along_axis(turned, rows["cells"][chosen], axis=1)
        np.add.at(policy, (np.arange(count)[:, None], cells), rows["shares"][chosen])
        return {"planes": planes, "policy": policy, "chance": rows["chance"][chosen]}

"""Hive's part in ``entrant train hive fit``."""

from collections.abc import Sequence

import numpy as np

from entrant.engines.hive.tables import TABLE_SHAPES
from entrant.training.generations import Arrays, Losses, Method, Tables
from entrant.training.hive.regression import fit_tables
from entrant.training.hive.selfplay import Samples, play_games


def _first_guess() -> Tables:
    """Make tables that favour room for the queen, and pieces free to move."""
    tables = {name: np.zeros((2, *shape), np.int16) for name, shape in TABLE_SHAPES.items()}
    tables["queen"][:] = 60 * (np.arange(7) - 5).reshape(7, 1, 1)  # by empty neighbours
    tables["mobility"][:] = 20 * np.arange(9).reshape(9, 1, 1) + 30 * np.arange(4).reshape(4, 1)
    return tables


def _play(model: str, nodes: int, seeds: Sequence[str]) -> Arrays:
    return play_games(model, nodes, seeds)._asdict()


def _fit(samples: Arrays, seed: int) -> tuple[Tables, Losses]:
    tables, loss = fit_tables(Samples(**samples), seed)
    return tables, (loss,)


FIT = Method("hive", "tables", _first_guess, _play, _fit, ("cross-entropy",))

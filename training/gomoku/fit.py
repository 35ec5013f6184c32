"""Gomoku's part in ``entrant train gomoku fit``."""

import numpy as np

from entrant.base.errors import InputError
from entrant.engines.gomoku.patterns import RANK_SHAPES, VALUE_SHAPES
from entrant.engines.gomoku.shapes import pattern_shapes, pattern_threats
from entrant.training.generations import Arrays, Losses, Method, Tables
from entrant.training.gomoku.regression import fit_ranks, fit_values
from entrant.training.gomoku.selfplay import play_games

# A rough worth for each shape and each threat, in the order of docs/reference/gomoku-models.md.
SHAPE_WORTH = (0, 0, 0, 0, 1, 1, 3, 4, 4, 4, 5, 12, 14, 10, 30, 60)
THREAT_WORTH = (0, 0, 4, 0, 10, 40, 0, 0, 14, 60, 60, 100)
LOSSES = ("cross-entropy of values", "cross-entropy of moves")


def _first_guess() -> Tables:
    shapes = VALUE_SHAPES | RANK_SHAPES
    tables = {name: np.zeros(shape, np.int16) for name, shape in shapes.items()}
    worth = np.take(SHAPE_WORTH, pattern_shapes()).sum(axis=1)
    worth += np.take(THREAT_WORTH, pattern_threats())
    tables["cell_value"][:] = np.outer(worth, [1.3, -0.9])
    tables["cell_rank"][:] = np.outer(np.sqrt(worth), [60, 40])
    return tables


def _fit(samples: Arrays, seed: int) -> tuple[Tables, Losses]:
    if not (len(samples["labels"]) and len(samples["rank_counts"])):
        raise InputError("the games gave no positions to learn from; raise --games")
    random = np.random.default_rng(seed)
    values, value_loss = fit_values(samples, random)
    ranks, rank_loss = fit_ranks(samples, random)
    return {**values, **ranks}, (value_loss, rank_loss)


FIT = Method("gomoku", "patterns", _first_guess, play_games, _fit, LOSSES)

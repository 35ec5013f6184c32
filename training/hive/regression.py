"""Fits the default evaluation's tables to labelled positions by logistic regression.

Feature factorisation: each table is learnt as a sum of smaller ones, one per subset of its axes.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from entrant.engines.core.nnue import LOGIT
from entrant.engines.hive.tables import TABLE_SHAPES
from entrant.training.factorisation import Floats, Schedule, cross_entropy, fit_entries, logistic
from entrant.training.hive.selfplay import UNUSED_ENTRY, Samples

STEPS = 800
BATCH = 16_384
LEARNING_RATE = 0.004
SHRINKAGE = 60.0  # the precision of the Gaussian prior on each part's values, in logits


def _part_indices() -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pair entries with parameters. An entry is the sum of those that it is paired with."""
    entries, parameters = [], []
    first_entry = first_parameter = 0
    for shape in TABLE_SHAPES.values():
        half = np.arange(np.prod(shape)).reshape(shape) + first_entry
        table = np.stack([half, half + UNUSED_ENTRY // 2])
        first_entry += half.size
        for part_shape in product(*[(1, size) for size in table.shape]):
            part = np.arange(np.prod(part_shape)).reshape(part_shape) + first_parameter
            first_parameter += part.size
            entries.append(table.ravel())
            parameters.append(np.broadcast_to(part, table.shape).ravel())
    return np.concatenate(entries), np.concatenate(parameters)


def fit_tables(samples: Samples, seed: int) -> tuple[dict[str, NDArray[np.int16]], float]:
    """Fit the tables. Return them in score units, and their mean cross-entropy."""
    random = np.random.default_rng(seed)
    entry_of, parameter_of = _part_indices()
    signs = np.repeat([1.0, -1.0, 0.0], [UNUSED_ENTRY // 2, UNUSED_ENTRY // 2, 1])
    size = min(BATCH, len(samples.labels))

    def predict(weights: Floats, rows: NDArray[np.uint16]) -> Floats:
        return logistic((weights * signs)[rows].sum(axis=1))

    def gradient(weights: Floats) -> Floats:
        batch = random.integers(len(samples.labels), size=size)
        rows = samples.entries[batch]
        errors = (predict(weights, rows) - samples.labels[batch]) / size
        by_entry = np.bincount(rows.ravel(), errors.repeat(rows.shape[1]), len(signs))
        return np.asarray(signs * by_entry)

    schedule = Schedule(STEPS, LEARNING_RATE, SHRINKAGE / len(samples.labels))
    weights = fit_entries(len(signs), entry_of, parameter_of, gradient, schedule)
    shown = slice(None, None, max(1, len(samples.labels) // 200_000))
    loss = cross_entropy(predict(weights, samples.entries[shown]), samples.labels[shown])
    return _as_tables(weights[:UNUSED_ENTRY] * LOGIT), loss


def _as_tables(weights: Floats) -> dict[str, NDArray[np.int16]]:
    halves = np.rint(weights).astype(np.int16).reshape(2, -1)
    ends = np.cumsum([np.prod(shape) for shape in TABLE_SHAPES.values()])
    parts = np.split(halves, ends[:-1], axis=1)
    return {
        name: part.reshape(2, *shape)
        for (name, shape), part in zip(TABLE_SHAPES.items(), parts, strict=True)
    }

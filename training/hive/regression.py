"""Fits the default evaluation's tables to labelled positions by logistic regression.

Most entries are rare. So each table is learnt as a sum of smaller ones, one per subset of its
axes, all shrunk toward zero: a rare entry then takes the value that its common relatives suggest.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from entrant.engines.hive.tables import TABLE_SHAPES
from entrant.training.hive.selfplay import SCORE_PER_LOGIT, UNUSED_ENTRY, Samples

STEPS = 800
BATCH = 16_384
LEARNING_RATE = 0.004
SHRINKAGE = 60.0  # the precision of the Gaussian prior on each part's values, in logits
ADAM_DECAYS = (0.9, 0.99)

Floats = NDArray[np.float64]


def _part_indices() -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pairs (entry, parameter): an entry is the sum of the parameters that it is paired with."""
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
    """The tables in score units, and the mean cross-entropy of their predictions."""
    random = np.random.default_rng(seed)
    entry_of, parameter_of = _part_indices()
    signs = np.repeat([1.0, -1.0, 0.0], [UNUSED_ENTRY // 2, UNUSED_ENTRY // 2, 1])
    parameters, mean, spread = np.zeros((3, parameter_of.max() + 1))
    size = min(BATCH, len(samples.labels))

    def weights() -> Floats:
        return np.asarray(np.bincount(entry_of, parameters[parameter_of], UNUSED_ENTRY + 1), float)

    def predict(rows: NDArray[np.uint16]) -> Floats:
        logits = (weights() * signs)[rows].sum(axis=1)
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))

    for step in range(1, STEPS + 1):
        batch = random.integers(len(samples.labels), size=size)
        rows = samples.entries[batch]
        errors = (predict(rows) - samples.labels[batch]) / size
        by_entry = signs * np.bincount(rows.ravel(), errors.repeat(rows.shape[1]), len(signs))
        gradient = np.bincount(parameter_of, by_entry[entry_of])
        gradient = gradient + SHRINKAGE / len(samples.labels) * parameters
        mean += (1 - ADAM_DECAYS[0]) * (gradient - mean)
        spread += (1 - ADAM_DECAYS[1]) * (gradient**2 - spread)
        pace = np.sqrt(1 - ADAM_DECAYS[1] ** step) / (1 - ADAM_DECAYS[0] ** step)
        parameters -= LEARNING_RATE * (1 - step / STEPS) * pace * mean / (np.sqrt(spread) + 1e-6)

    shown = slice(None, None, max(1, len(samples.labels) // 200_000))
    chances, labels = predict(samples.entries[shown]).clip(1e-9, 1 - 1e-9), samples.labels[shown]
    loss = -np.mean(labels * np.log(chances) + (1 - labels) * np.log(1 - chances))
    return _as_tables(weights()[:UNUSED_ENTRY] * SCORE_PER_LOGIT), float(loss)


def _as_tables(weights: Floats) -> dict[str, NDArray[np.int16]]:
    halves = np.rint(weights).astype(np.int16).reshape(2, -1)
    ends = np.cumsum([np.prod(shape) for shape in TABLE_SHAPES.values()])
    parts = np.split(halves, ends[:-1], axis=1)
    return {
        name: part.reshape(2, *shape)
        for (name, shape), part in zip(TABLE_SHAPES.items(), parts, strict=True)
    }

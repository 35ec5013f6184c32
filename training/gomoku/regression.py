"""Fits the values to labels by logistic regression, and the ranks to chosen moves by softmax."""

from collections.abc import Mapping
from math import prod

import numpy as np
from numpy.typing import NDArray

from entrant.engines.gomoku.evaluator import RANK_PER_LOGIT, SCORE_PER_LOGIT
from entrant.engines.gomoku.patterns import RANK_SHAPES, VALUE_SHAPES
from entrant.training.factorisation import (
    Floats,
    Indices,
    Schedule,
    cross_entropy,
    fit_entries,
    logistic,
)
from entrant.training.generations import Arrays, Tables
from entrant.training.gomoku.parts import pair_parts

VALUE_BATCH, RANK_BATCH = 4096, 768
MAX_STEPS, MAX_PASSES = 1200, 60
VALUE_RATE, RANK_RATE = 0.002, 0.02
VALUE_PRIOR, RANK_PRIOR = 400.0, 10.0  # precisions of the Gaussian prior on a part, in logits
ENTRIES_PER_MOVE = 5


class Ragged:
    """Holds rows of table entries, of any length but 0."""

    def __init__(self, samples: Arrays, name: str) -> None:
        self._entries = samples[f"{name}_entries"]
        self._counts = samples[f"{name}_counts"].astype(np.intp)
        self._starts = np.cumsum(self._counts) - self._counts

    def __len__(self) -> int:
        return len(self._counts)

    def take(self, rows: Indices) -> tuple[Indices, Indices, Indices]:
        """Return these rows' entries end to end, where each row starts, and its length."""
        counts = self._counts[rows]
        starts = np.cumsum(counts) - counts
        places = np.arange(counts.sum()) + np.repeat(self._starts[rows] - starts, counts)
        return self._entries[places].astype(np.intp), starts, counts


def fit_values(samples: Arrays, random: np.random.Generator) -> tuple[Tables, float]:
    """Fit the value tables. Return them in score units, and their cross-entropy."""
    rows, labels = Ragged(samples, "value"), samples["labels"]

    def gradient(table: Floats) -> Floats:
        batch = random.integers(len(rows), size=min(VALUE_BATCH, len(rows)))
        entries, starts, counts = rows.take(batch)
        errors = (logistic(np.add.reduceat(table[entries], starts)) - labels[batch]) / len(batch)
        return np.asarray(np.bincount(entries, errors.repeat(counts), len(table)), float)

    schedule = Schedule(_steps(rows, VALUE_BATCH), VALUE_RATE, VALUE_PRIOR / len(rows))
    table = fit_entries(_size(VALUE_SHAPES), *pair_parts(VALUE_SHAPES), gradient, schedule)
    shown = random.integers(len(rows), size=8 * VALUE_BATCH)
    entries, starts, _ = rows.take(shown)
    loss = cross_entropy(logistic(np.add.reduceat(table[entries], starts)), labels[shown])
    return _as_tables(table * SCORE_PER_LOGIT, VALUE_SHAPES), loss


def fit_ranks(samples: Arrays, random: np.random.Generator) -> tuple[Tables, float]:
    """Fit the move-ordering tables. Return them in rank units, and their cross-entropy."""
    rows = Ragged(samples, "rank")

    def predict(table: Floats, size: int) -> tuple[Indices, Floats, Indices]:
        """Draw a batch. Return its entries, its moves' chances, and the chosen moves' places."""
        entries, starts, counts = rows.take(random.integers(len(rows), size=size))
        chosen, moves = starts // ENTRIES_PER_MOVE, counts // ENTRIES_PER_MOVE
        odds = np.exp(table[entries].reshape(-1, ENTRIES_PER_MOVE) @ np.ones(ENTRIES_PER_MOVE))
        return entries, odds / np.add.reduceat(odds, chosen).repeat(moves), chosen

    def gradient(table: Floats) -> Floats:
        entries, errors, chosen = predict(table, min(RANK_BATCH, len(rows)))
        errors[chosen] -= 1
        by_entry = np.bincount(entries, errors.repeat(ENTRIES_PER_MOVE), len(table))
        return np.asarray(by_entry / len(chosen))

    schedule = Schedule(_steps(rows, RANK_BATCH), RANK_RATE, RANK_PRIOR / len(rows))
    table = fit_entries(_size(RANK_SHAPES), *pair_parts(RANK_SHAPES), gradient, schedule)
    _, chances, chosen = predict(table, 8 * RANK_BATCH)
    return _as_tables(table * RANK_PER_LOGIT, RANK_SHAPES), -float(np.log(chances[chosen]).mean())


def _steps(rows: Ragged, batch: int) -> int:
    return min(MAX_STEPS, MAX_PASSES * (1 + len(rows) // batch))


def _size(shapes: Mapping[str, tuple[int, ...]]) -> int:
    return sum(map(prod, shapes.values()))


def _as_tables(flat: Floats, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, NDArray[np.int16]]:
    ends = np.cumsum([prod(shape) for shape in shapes.values()])
    parts = np.split(np.rint(flat).astype(np.int16), ends[:-1])
    return {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)}

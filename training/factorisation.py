"""Feature factorisation: learns a table's entries as sums of parts that related entries share.

Every part is shrunk toward zero, so a rare entry takes the value that its common relatives suggest.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ADAM_DECAYS = (0.9, 0.99)

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Factor(NamedTuple):
    """Gives similar rows a shared term, so that a rare row learns from the common ones."""

    rows: Indices
    keys: NDArray[Any]  # an array for each row; equal keys share the term
    pace: float | NDArray[Any]  # the term's share of the learning rate, from 0 to 1


class Schedule(NamedTuple):
    steps: int
    learning_rate: float  # at the start; it falls to zero
    shrinkage: float  # the precision of the Gaussian prior on each part, per sample


def fit_entries(
    entries: int,
    entry_of: Indices,
    part_of: Indices,
    batch_gradient: Callable[[Floats], Floats],
    schedule: Schedule,
) -> Floats:
    """Fit a table by Adam. Entry ``entry_of[i]`` includes the part ``part_of[i]`` in its sum."""
    parts, mean, spread = np.zeros((3, part_of.max() + 1))

    def table() -> Floats:
        return np.asarray(np.bincount(entry_of, parts[part_of], entries), float)

    for step in range(1, schedule.steps + 1):
        gradient = np.bincount(part_of, batch_gradient(table())[entry_of])
        gradient = gradient + schedule.shrinkage * parts
        mean += (1 - ADAM_DECAYS[0]) * (gradient - mean)
        spread += (1 - ADAM_DECAYS[1]) * (gradient**2 - spread)
        pace = np.sqrt(1 - ADAM_DECAYS[1] ** step) / (1 - ADAM_DECAYS[0] ** step)
        pace *= schedule.learning_rate * (1 - step / schedule.steps)
        parts -= pace * mean / (np.sqrt(spread) + 1e-6)
    return table()


def logistic(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def cross_entropy(chances: Floats, labels: NDArray[np.floating]) -> float:
    chances = chances.clip(1e-9, 1 - 1e-9)
    return float(-np.mean(labels * np.log(chances) + (1 - labels) * np.log(1 - chances)))

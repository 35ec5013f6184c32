"""A NERO team's sensors as numpy arrays, for users' bots."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from entrant.engines.nero.rules import SENSORS


def encode(sensors: Sequence[Sequence[float]]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """By unit and sensor, with zeros for a dead unit; and which units live."""
    rows = np.array([row or [0.0] * SENSORS for row in sensors], np.float32)
    return rows.reshape(-1, SENSORS), np.array([bool(row) for row in sensors], np.bool_)

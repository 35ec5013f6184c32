"""A NERO team's sensors as numpy arrays, for users' bots."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from entrant.engines.nero.rules import SENSORS


def encode(sensors: Sequence[Sequence[float]]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Return a team's sensors as an array by unit and sensor, and an array of which units live.

    A dead unit's sensors are zeros.
    """
    rows = np.array([row or [0.0] * SENSORS for row in sensors], np.float32)
    return rows.reshape(-1, SENSORS), np.array([bool(row) for row in sensors], np.bool_)

"""A Halite III state as numpy arrays, for users' bots."""

import numpy as np
from numpy.typing import NDArray

from entrant.bots.halite.features import global_features, planes
from entrant.engines.halite.state import State


def encode(state: State) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """A policy net's planes, by y, x and plane at the map's own size, and its global vector."""
    return planes(state), global_features(state)

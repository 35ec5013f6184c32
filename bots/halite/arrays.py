"""A Halite III state as numpy arrays, for users' bots."""

import numpy as np
from numpy.typing import NDArray

from entrant.bots.halite.features import global_features, planes
from entrant.engines.halite.state import State


def encode(state: State) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the inputs of a policy net, as ``state.me`` sees the game.

    The first array has the shape (height, width, planes), and the second is a vector of global
    features. docs/reference/halite-bots.md lists both.
    """
    return planes(state), global_features(state)

"""A Kore board as numpy arrays, for users' bots."""

import numpy as np
from numpy.typing import NDArray

from entrant.engines.kore.state import State

SIDE_PLANES = ("shipyard", "garrison", "spawn_limit", "ships", "cargo", "heading")
PLANES = ("kore", *(f"{side}_{name}" for side in ("own", "rival") for name in SIDE_PLANES))


def encode(state: State) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the board as arrays for a neural net, as ``state.me`` sees it.

    The first array holds the ``PLANES`` by plane, row and column. The second is a vector of global
    features.

    Amounts are not scaled, and a heading is 1 to 4 for N, E, S and W. The vector holds the step,
    the steps left, the own bank and the richest rival's.
    """
    grid = np.zeros((len(PLANES), state.size**2), np.float32)
    grid[0] = state.kore()
    own, rival = grid[1:].reshape(2, len(SIDE_PLANES), -1)
    for yard in state.shipyards():
        side = own if yard.owner == state.me else rival
        side[:3, yard.cell] = 1, yard.ships, yard.spawn_limit
    for fleet in state.fleets():
        side = own if fleet.owner == state.me else rival
        side[3:, fleet.cell] = fleet.ships, fleet.cargo, fleet.heading + 1
    banks = state.banks()
    vector = [state.turn, state.steps_left, banks.pop(state.me), max(banks, default=0)]
    return grid.reshape(-1, state.size, state.size), np.array(vector, np.float32)

"""A state as the tensors that a policy net takes. docs/reference/halite-bots.md lists them."""

import math

import numpy as np
from numpy.typing import NDArray

from entrant.engines.halite.state import State

SIDE, PLANES, GLOBALS, ACTIONS = 64, 7, 19, 6
ACTION_LETTERS = ("o", "c", "n", "s", "w", "e")  # on the shipyard's cell, the second is a spawn
BUILD_OR_SPAWN = 1
TURN_BITS, SHIP_BITS = 9, 6


def planes(state: State) -> NDArray[np.float32]:
    """Return a policy net's planes, by y, x and plane, as ``state.me`` sees the map."""
    halite = np.array(state.halite(), np.float32)
    board = np.zeros((*halite.shape, PLANES), np.float32)
    board[..., 4], board[..., 6] = np.sqrt(halite / 100), halite >= 1000
    structures = [(owner, *player.shipyard) for owner, player in enumerate(state.players())]
    for owner, x, y in structures + [(each.owner, each.x, each.y) for each in state.dropoffs()]:
        board[y, x, 0 if owner == state.me else 2] = 1
    for ship in state.ships():
        board[ship.y, ship.x, 1 if ship.owner == state.me else 3] = 1
        board[ship.y, ship.x, 5] = ship.cargo / 500
    return board


def global_features(state: State) -> NDArray[np.float32]:
    player = state.players()[state.me]
    bank = player.bank
    counts = [*_bits(state.turn, TURN_BITS), *_bits(player.ships, SHIP_BITS)]
    money = [math.log(bank + 10) / 8, bank == 0, bank >= 1000, bank >= 4000]
    return np.array([*counts, *money], np.float32)


def _bits(number: int, count: int) -> list[int]:
    return [number >> place & 1 for place in reversed(range(count))]

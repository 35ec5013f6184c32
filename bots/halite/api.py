"""What a Halite III bot of your own needs. docs/reference/own-bots.md explains it."""

from contextlib import suppress

from entrant.base.errors import IllegalMoveError
from entrant.bots.interface import GameResult, Progress, Turn
from entrant.engines.halite.pieces import Dropoff, Player, Ship
from entrant.engines.halite.planner import safe_orders
from entrant.engines.halite.start import new_game
from entrant.engines.halite.state import State

__all__ = [
    "Dropoff",
    "GameResult",
    "Player",
    "Progress",
    "Ship",
    "State",
    "Turn",
    "legal_orders",
    "new_game",
    "safe_orders",
]


def legal_orders(state: State, ship: Ship | None = None) -> list[str]:
    """List the orders that a ship of ``state.me`` can pay for; without a ship, the shipyard's.

    Each is judged alone. A turn's line is the chosen ones, joined by spaces::

        legal_orders(new_game(1))  # ["g"]
    """
    orders = [*(f"m {ship.id} {way}" for way in "onswe"), f"c {ship.id}"] if ship else ["g"]
    legal = []
    for order in orders:
        with suppress(IllegalMoveError):
            if not state.check(order):
                legal.append(order)
    return legal

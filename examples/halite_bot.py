"""A whole Halite III bot. Try it with:

entrant match halite examples/halite_bot.py:Grazer random --size 32
"""

from entrant.bots.halite.api import State, Turn, safe_orders


class Grazer:
    """Ships drift toward halite, and home when laden. ``safe_orders`` keeps them apart."""

    def choose(self, state: State, turn: Turn) -> str:
        home = state.players()[state.me].shipyard
        worths = []
        for ship in state.ships(state.me):
            ends = [state.neighbour(ship.x, ship.y, move) for move in "onswe"]
            if ship.cargo > 700:
                row = [-1000.0 * state.distance(end, home) for end in ends]
            else:
                row = [state.halite_at(*end) / (1 if end == ends[0] else 3) for end in ends]
            worths.append([*row, min(row)])  # the last is for building a dropoff
        return safe_orders(state, worths, spawn_worth=100 if state.turn < 150 else 0)

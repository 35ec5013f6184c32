"""A Halite III map as text."""

from entrant.engines.halite.state import State

_SHADES = " .:+#"
_HALITE_PER_SHADE = 125


def draw_board(state: State) -> str:
    """Draw the map as text.

    A ship is its player's number, and a structure the matching letter from A.
    """
    rows = [
        [_SHADES[min(-(-amount // _HALITE_PER_SHADE), len(_SHADES) - 1)] for amount in row]
        for row in state.halite()
    ]
    for ship in state.ships():
        rows[ship.y][ship.x] = str(ship.owner)
    for number, player in enumerate(state.players()):
        for x, y in [player.shipyard, *((port.x, port.y) for port in state.dropoffs(number))]:
            rows[y][x] = chr(ord("A") + number)
    return "\n".join(" ".join(row).rstrip() for row in rows)

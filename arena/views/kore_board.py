"""A Kore board, and layers of numbers over it, as text."""

from collections.abc import Sequence

from entrant.engines.kore.state import State

SHADES = " .:-=+*#%@"


def draw_board(state: State) -> str:
    """Draw the board as text.

    Kore is shaded. A fleet is its player's number, and a shipyard the matching letter from A.
    """
    return "\n".join(
        draw_layer(state, state.kore(), max(state.configuration["maxRegenCellKore"], 1))
    )


def draw_layer(
    state: State, values: Sequence[float], top: float, *, fleets: bool = True
) -> list[str]:
    """Draw a value for each cell as a shade: the darkest from ``top`` up, and none from 0 down."""
    last = len(SHADES) - 1
    marks = [SHADES[min(1 + int(value / top * last), last) if value > 0 else 0] for value in values]
    for fleet in state.fleets() if fleets else []:
        marks[fleet.cell] = str(fleet.owner)
    for yard in state.shipyards():
        marks[yard.cell] = chr(ord("A") + yard.owner)
    return [" ".join(marks[at : at + state.size]) for at in range(0, len(marks), state.size)]

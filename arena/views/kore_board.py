"""A Kore board, and layers of numbers over it, as text."""

from collections.abc import Sequence

from entrant.engines.kore.state import State

SHADES = " .:-=+*#%@"


def draw_board(state: State) -> str:
    """Kore is shaded. A fleet is its player's number, and a shipyard the matching letter from A."""
    return "\n".join(
        draw_layer(state, state.kore(), max(state.configuration["maxRegenCellKore"], 1))
    )


def draw_layer(
    state: State, values: Sequence[float], top: float, *, fleets: bool = True
) -> list[str]:
    """Rows of equal width. ``top`` and above get the darkest shade, and 0 and below none."""
    last = len(SHADES) - 1
    marks = [SHADES[min(1 + int(value / top * last), last) if value > 0 else 0] for value in values]
    for fleet in state.fleets() if fleets else []:
        marks[fleet.cell] = str(fleet.owner)
    for yard in state.shipyards():
        marks[yard.cell] = chr(ord("A") + yard.owner)
    return [" ".join(marks[at : at + state.size]) for at in range(0, len(marks), state.size)]

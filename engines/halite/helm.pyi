from collections.abc import Iterable, Sequence

from entrant.engines.halite.state import State

def safe_orders(
    state: State,
    worths: Iterable[Sequence[float]],
    spawn_worth: float = 0.0,
    last_call: float = 0.0,
) -> str:
    """The affordable line, free of self-collisions, with the greatest sum of worths.

    ``worths`` has a row for each of ``state.ships(state.me)``: stay, north, south, west, east and
    build. A ship builds if that is its best; older ships are paid for first, and a new ship last.
    A new ship is wanted if ``spawn_worth`` is above 0. In the last ``last_call`` turns, ships may
    pile up on their own structures.
    """

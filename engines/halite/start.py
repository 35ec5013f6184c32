"""A new game from a seed, as the official engine starts it."""

from collections.abc import Mapping

from entrant.engines.halite.constants import DEFAULTS, complete, game_length, require_simulated
from entrant.engines.halite.maps import default_size, generate
from entrant.engines.halite.state import State


def new_game(
    seed: int,
    players: int = 2,
    size: tuple[int, int] | None = None,
    constants: Mapping[str, object] = DEFAULTS,
    *,
    map_players: int = 0,
) -> State:
    """Start a game on the map that the official engine makes from this seed.

    ``size`` is the width and height in cells; without it the seed picks one. With ``map_players``
    the map is made for more players than take part::

        state = new_game(1, players=2, size=(32, 32))
    """
    settled, side = complete(constants), default_size(seed)
    require_simulated(settled)
    width, height = size or (side, side)
    halite, shipyards = generate(seed, width, height, max(map_players, players), settled)
    settled["MAX_TURNS"] = game_length(settled, max(width, height))
    settled["DEFAULT_MAP_WIDTH"] = settled["DEFAULT_MAP_HEIGHT"] = side
    return State(halite, shipyards[:players], settled, seed=seed)

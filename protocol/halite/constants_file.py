"""The JSON file of constants that the official engine takes."""

from entrant.base.errors import InputError, quote
from entrant.base.settings_file import read_settings
from entrant.base.unread import hint
from entrant.engines.halite.constants import DEFAULTS, Constants, complete, require_simulated

_SENT_TO_BOTS = ("GAME_SEED", "MAP_WIDTH", "MAP_HEIGHT")  # so that a saved first line will do


def load_constants(path: str | None, turn_limit: int | None = None) -> Constants:
    """Read a file of constants. Any constant that it leaves out keeps its default."""
    given = {key.upper(): value for key, value in read_settings(path).items()} if path else {}
    try:
        for key in given:
            if key not in DEFAULTS and key not in _SENT_TO_BOTS:
                raise InputError(
                    f"{quote(key)} is not a constant of Halite III{hint(key, DEFAULTS)}"
                )
        constants = complete(given)
        require_simulated(constants)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if turn_limit is not None:
        constants["MIN_TURNS"] = constants["MAX_TURNS"] = turn_limit
    return constants

"""The environment variables that give a player its settings and its scratch folder."""

import os

from entrant.base.settings_file import read_settings

PARAMETERS_VARIABLE = "ENTRANT_PARAMS"  # names a JSON file of the player's settings
# Set if that file is meant for this player alone. It then overrules what a bundle has packed.
OWN_PARAMETERS_VARIABLE = "ENTRANT_OWN_PARAMS"
# A folder for the player's own use, which it may have to create. The arena removes it.
SCRATCH_VARIABLE = "ENTRANT_SCRATCH"


def given_parameters(path: str | None = None) -> dict[str, object]:
    """Read this file of settings, or else the one that the environment names, if any."""
    path = path or os.environ.get(PARAMETERS_VARIABLE)
    return read_settings(path) if path else {}


def scratch_folder() -> str | None:
    """Return the folder that the arena removes when this process ends, if an arena runs it."""
    if folder := os.environ.get(SCRATCH_VARIABLE):
        os.makedirs(folder, 0o700, exist_ok=True)
    return folder or None

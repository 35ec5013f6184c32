"""The scale of strength, from 0 to 100, and the named levels that lie on it."""

import re

from entrant.base.levels import FULL_STRENGTH as FULL_STRENGTH
from entrant.base.levels import LEVELS as LEVELS
from entrant.base.options import whole_number
from entrant.bots.interface import BotConfig

parse_strength = whole_number(0, FULL_STRENGTH)


def strength_of(config: BotConfig) -> int:
    """Return the strength that is given, or else that of the level."""
    return LEVELS[config.level] if config.strength is None else config.strength


def is_weakened(config: BotConfig) -> bool:
    """Tell whether less than full strength is asked for. The level need not be a known one."""
    return config.level != BotConfig().level or config.strength not in (None, FULL_STRENGTH)


def with_gui_strength(config: BotConfig, strength: int) -> BotConfig:
    """Apply a GUI's setting. GUIs send 100 when nobody has touched it, so the level then stays."""
    return config._replace(strength=max(strength, 0) if strength < FULL_STRENGTH else None)


def flags_in_name(program: str, usual_name: str = "") -> list[str]:
    """Read the level that a program's name ends in, for GUIs that pass no flags.

    Nothing is read from the ``usual_name``, which the program had before a player renamed it.

    >>> flags_in_name("entrant-Easy.exe"), flags_in_name("entrant-strength35")
    (['--level=easy'], ['--strength=35'])
    >>> flags_in_name("die-hard.exe", "die-hard")
    []
    """
    name = program.lower().removesuffix(".exe").removesuffix(".exe")  # Windows hides the first
    levels = "|".join(LEVELS).lower()
    found = re.search(rf"[-_ ](?:({levels})|strength[-_ ]?([0-9]+))$", name)
    if not found or name == usual_name.lower():
        return []
    return [f"--level={found[1]}" if found[1] else f"--strength={found[2]}"]

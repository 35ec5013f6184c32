"""The tuned numbers of the Hive search, and the strength levels."""

from typing import NamedTuple

# docs/hive-search.md explains each one and gives its worth. Zero turns a technique off.
SEARCH_SETTINGS = {
    "history": 31,
    "killers": 1,
    "reverse_futility": 50,
    "null_move": 42,
    "late_reduction": 77,
    "late_pruning": 22,
    "first_moves": 3,
    "history_reduction": 20,
    "aspiration": 30,
    "last_cell": 1,
    "contempt": 20,
}
TABLE_SETTINGS = SEARCH_SETTINGS | {
    "history": 16,
    "reverse_futility": 40,
    "null_move": 0,
    "late_reduction": 70,
    "late_pruning": 30,
    "first_moves": 2,
    "history_reduction": 0,
    "aspiration": 0,
}
SETTINGS_BY_KIND = {"nnue": SEARCH_SETTINGS, "tables": TABLE_SETTINGS}
# Margins are in the units of those two kinds, and mean nothing to any other.
WITHOUT_MARGINS = TABLE_SETTINGS | {"reverse_futility": 0, "contempt": 0}


class Level(NamedTuple):
    """A strength that does not depend on the machine's speed. Zero is no limit."""

    depth: int
    noise: int  # the most by which each evaluation is shifted


LEVELS = {
    "Beginner": Level(depth=1, noise=400),
    "Easy": Level(depth=2, noise=200),
    "Medium": Level(depth=3, noise=60),
    "Hard": Level(depth=6, noise=0),
    "Max": Level(depth=0, noise=0),
}

"""The tuned numbers of the Hive search, and the strength levels."""

from typing import NamedTuple

from entrant.bots.settings import search_setting, values_of

# Zero turns a technique off. The defaults are those for an NNUE.
SETTINGS = {
    "history": search_setting(31, "history heuristic: a cutoff's bonus, per squared depth"),
    "killers": search_setting(
        1, "try two killer moves and a counter-move before generating any move"
    ),
    "reverse_futility": search_setting(
        50, "reverse futility pruning: the margin per ply of depth left"
    ),
    "null_move": search_setting(
        42, "null-move pruning: the reduction is two plies and this percentage of the depth"
    ),
    "late_reduction": search_setting(
        77, "late-move reduction, in hundredths of ln(depth) * ln(move number) plies"
    ),
    "late_pruning": search_setting(
        22,
        "late-move pruning: a non-PV node tries 1 + first_moves + this * depth * depth / 10 moves",
    ),
    "first_moves": search_setting(3, "the moves that late-move pruning allows at any depth"),
    "history_reduction": search_setting(
        20,
        "late-move reduction is smaller for moves with good history: at 20, a move at the maximum "
        "of one of its three history tables is searched 0.2 plies deeper",
    ),
    "aspiration": search_setting(30, "half the width of the first aspiration window at each depth"),
    "last_cell": search_setting(1, "check every node for a win in one move"),
    "contempt": search_setting(
        20, "a draw counts as this much worse than level; a preference, not a gain in strength"
    ),
}
SEARCH_SETTINGS = values_of(SETTINGS)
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

"""The tuned numbers of the Hive search."""

from entrant.bots.settings import search_setting, values_of

# Zero turns a technique off. The defaults are those for an NNUE.
SETTINGS = {
    "history": search_setting(
        31,
        "History heuristic: moves that caused cut-offs elsewhere are tried earlier. A cut-off "
        "earns this bonus times the squared depth, and the moves tried before it get an equal "
        "malus.",
    ),
    "killers": search_setting(
        1,
        "Two killer moves and a counter-move are tried after the TT move, before any move is "
        "generated.",
    ),
    "reverse_futility": search_setting(
        50,
        "Reverse futility pruning: a node is not searched if its static eval exceeds beta by this "
        "much for each ply of depth left. It applies up to depth 6.",
    ),
    "null_move": search_setting(
        42,
        "Null-move pruning: a side whose static eval reaches beta passes, and is searched two "
        "plies and this percentage less deep. If it still reaches beta, the node is cut off.",
    ),
    "late_reduction": search_setting(
        77,
        "Late-move reduction: a late move loses this many hundredths of ln(depth) * ln(move "
        "number) plies.",
    ),
    "late_pruning": search_setting(
        22,
        "Late-move pruning: except at PV nodes, only 1 + first_moves + this * depth^2 / 10 moves "
        "are tried.",
    ),
    "first_moves": search_setting(
        3, "Late-move pruning allows this many further moves at any depth."
    ),
    "history_reduction": search_setting(
        20,
        "Late-move reduction is smaller for moves with good history. At 20, a move at the maximum "
        "of one of its three history tables is searched 0.2 plies deeper.",
    ),
    "aspiration": search_setting(
        30,
        "Aspiration windows: each depth starts with a window that reaches this far to either side "
        "of the last score.",
    ),
    "last_cell": search_setting(
        1,
        "Every node checks whether the mover can fill the last cell beside the enemy queen, which "
        "wins at once.",
    ),
    "contempt": search_setting(
        20,
        "A draw counts as this much worse than level. It is a preference, not a gain in strength.",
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

"""The tuned numbers of the Hive search."""

from entrant.bots.settings import search_setting, values_of

# Zero turns a technique off. The defaults are those for a plain NNUE.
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
        "much for each ply of depth left. It applies up to depth 6, or 12 with a policy.",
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
        "of one of its three history tables is searched 0.2 plies deeper. A policy replaces this.",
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
    "razoring": search_setting(
        0,
        "Razoring: a node is not searched if its static eval is below alpha by this much for each "
        "ply of depth left, plus razoring_margin.",
    ),
    "razoring_margin": search_setting(
        0,
        "Razoring needs this much more at any depth.",
    ),
    "swing_share": search_setting(
        0,
        "The margins of reverse futility pruning and razoring follow this percentage of the net's "
        "swings, so they are wider where the score is in doubt.",
    ),
    "damping": search_setting(
        0,
        "A node that is cut off by its static eval scores this percentage of the way back to alpha"
        " or beta.",
    ),
    "correction": search_setting(
        0,
        "Correction history: the static eval gets this percentage of a correction, which is learnt"
        " from searches of positions with the same last move, or with the same hands and queens' "
        "surroundings.",
    ),
    "history_rank": search_setting(
        0,
        "With a policy, a move at the maximum of one history table ranks this much higher.",
    ),
    "killer_rank": search_setting(
        0,
        "With a policy, the killer moves and the counter-move rank this much higher.",
    ),
    "rank_pruning": search_setting(
        0,
        "Rank pruning: below the root, a move is not tried if its surprise exceeds this much for "
        "each ply of depth left, plus rank_margin. PV nodes allow twice as much.",
    ),
    "rank_margin": search_setting(
        0,
        "Rank pruning allows this much more surprise at any depth.",
    ),
    "slack_pruning": search_setting(
        0,
        "Rank pruning allows this much less surprise for each 200 points of slack.",
    ),
    "spread_share": search_setting(
        0,
        "Every move's surprise is greater where the policy sees many good moves, by this "
        "percentage of the logarithm of their number.",
    ),
    "rank_reduction": search_setting(
        0,
        "With a policy, a move loses this many further hundredths of ln(depth) plies for each 64 "
        "of surprise.",
    ),
    "slack_reduction": search_setting(
        0,
        "With a policy, a move loses this many further hundredths of a ply for each 200 points of "
        "slack.",
    ),
    "book": search_setting(
        0,
        "The bot plays from the model's opening book, at random among the moves that score less "
        "than this much below the best.",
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
GUIDED_SETTINGS = SEARCH_SETTINGS | {
    "history": 36,
    "killers": 0,
    "reverse_futility": 35,
    "null_move": 0,
    "late_reduction": 37,
    "late_pruning": 37,
    "history_reduction": 0,
    "aspiration": 25,
    "razoring": 44,
    "razoring_margin": 68,
    "swing_share": 71,
    "damping": 38,
    "correction": 117,
    "history_rank": 112,
    "killer_rank": 109,
    "rank_pruning": 22,
    "rank_margin": 33,
    "slack_pruning": 88,
    "spread_share": 84,
    "rank_reduction": 14,
    "slack_reduction": 37,
}
SETTINGS_BY_KIND = {
    "guided-nnue": GUIDED_SETTINGS,
    "nnue": SEARCH_SETTINGS,
    "tables": TABLE_SETTINGS,
}
# Margins are in the units of those three kinds, and mean nothing to any other.
WITHOUT_MARGINS = TABLE_SETTINGS | {"reverse_futility": 0, "contempt": 0}

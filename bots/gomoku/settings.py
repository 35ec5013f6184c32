"""The tuned numbers of the Gomoku searches."""

from entrant.bots.settings import search_setting, values_of, with_defaults

# Depths are in sixteenths of a ply, and ranks are 64 to a logit. The defaults are for an NNUE.
ALPHA_BETA = {
    "futility": search_setting(
        70,
        "Reverse futility pruning: a node is not searched if its static eval exceeds beta by this "
        "much for each ply left.",
    ),
    "razoring": search_setting(
        146,
        "Razoring: a node gets only the quiescence search if its static eval is below alpha by "
        "this much * (plies left + 1).",
    ),
    "threat_margin": search_setting(
        178, "The futility margin grows by this if the opponent threatens a four-three or more."
    ),
    "late_pruning": search_setting(
        13,
        "Late-move pruning: 2 + this * plies left / 10 moves are tried, and twice as many at PV "
        "nodes.",
    ),
    "rank_pruning": search_setting(
        58,
        "A move is not tried if it ranks more than this * (plies left + 2) below the best, or "
        "twice that at PV nodes.",
    ),
    "late_reduction": search_setting(
        49,
        "Late-move reduction: a late move loses this many hundredths of ln(plies left + 1) * "
        "ln(move number) plies.",
    ),
    "rank_reduction": search_setting(
        19,
        "A move loses this many hundredths of ln(plies left + 1) plies more for each logit that it "
        "ranks below the best move.",
    ),
    "slack_reduction": search_setting(
        12,
        "The reduction grows by this depth for each 200 points that the static eval is below "
        "alpha, up to 400 points. It shrinks likewise for up to 200 points above.",
    ),
    "idle_four_reduction": search_setting(
        11, "A four that builds nothing else is reduced by this further depth."
    ),
    "idle_four_rank": search_setting(
        300,
        "Such a four loses this much rank if it is five or more cells from the last two stones. "
        "The NNUE overrates those moves, and they would use up the depth.",
    ),
    "defence_cost": search_setting(
        6, "Fractional extension: a reply to a threat uses this depth in place of a whole ply."
    ),
    "attack_cost": search_setting(
        11, "Fractional extension: a three or a four uses this depth in place of a whole ply."
    ),
    "history": search_setting(
        118, "History heuristic: a move gains at most this much rank by causing cut-offs elsewhere."
    ),
    "counter_rank": search_setting(
        72,
        "The counter-move, which caused the latest cut-off after the same stone, gains this much "
        "rank.",
    ),
    "correction": search_setting(
        64,
        "Correction history keeps the mean error of the static eval after each stone. This "
        "percentage of it, at most 400 points, is added to the static eval.",
    ),
    "aspiration": search_setting(
        21,
        "Aspiration windows: each depth starts with a window that reaches this far to either side "
        "of the last score.",
    ),
    "leaf_fours": search_setting(25, "One quiescence search tries at most this many fours."),
    "threat_share": search_setting(5, "VCT gets this percentage of the nodes."),
}
SEARCH_SETTINGS = values_of(ALPHA_BETA)
TABLE_SETTINGS = dict.fromkeys(SEARCH_SETTINGS, 0) | {
    "futility": 49,
    "razoring": 159,
    "threat_margin": 90,
    "late_pruning": 11,
    "rank_pruning": 49,
    "late_reduction": 49,
    "rank_reduction": 24,
    "idle_four_reduction": 10,
    "defence_cost": 5,
    "attack_cost": 13,
    "history": 166,
    "aspiration": 21,
    "leaf_fours": 25,
    "threat_share": 5,
}
SETTINGS_BY_KIND = {
    "nnue": SEARCH_SETTINGS,
    "linked-nnue": SEARCH_SETTINGS,
    "patterns": TABLE_SETTINGS,
}

MCTS = {
    "exploration": search_setting(150, "The exploration constant of PUCT, in hundredths."),
    "caution": search_setting(
        20,
        "First-play urgency (FPU) reduction: an unvisited move is taken to be this many "
        "hundredths worse than its parent.",
    ),
    "temperature": search_setting(
        0, "0 plays the most visited move. 100 samples in proportion to visits, for self-play."
    ),
}
PLAYOUTS = with_defaults(MCTS, {"exploration": 800, "caution": 0})
TREE_SETTINGS, PLAYOUT_SETTINGS = values_of(MCTS), values_of(PLAYOUTS)

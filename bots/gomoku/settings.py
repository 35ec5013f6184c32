"""The tuned numbers of the Gomoku searches."""

from entrant.bots.settings import search_setting, values_of, with_defaults

# Depths are in sixteenths of a ply, and ranks are 64 to a logit. The defaults are `default`'s.
ALPHA_BETA = {
    "futility": search_setting(
        80,
        "Reverse futility pruning: a node is not searched if its static eval exceeds beta by this "
        "much for each ply left.",
    ),
    "razoring": search_setting(
        165,
        "Razoring: a node gets only the quiescence search if its static eval is below alpha by "
        "this much * (plies left + 1).",
    ),
    "threat_margin": search_setting(
        90, "The futility margin grows by this if the opponent threatens a four-three or more."
    ),
    "futility_swing": search_setting(
        75,
        "The whole futility margin is multiplied by about 2 to the power of (this percentage of "
        "the net's fall). So a score that is likely to fall must lie further above beta.",
    ),
    "slack_swing": search_setting(
        38,
        "The distance from the static eval to alpha is divided by about 2 to the power of (this "
        "percentage of the swing toward alpha). That applies to razoring, slack_pruning, "
        "slack_reduction and child_reduction.",
    ),
    "table_futility": search_setting(
        87,
        "A score from the transposition table ends the search of a node even if it is too shallow, "
        "provided that it exceeds beta by this much for each ply that it lacks. Unless this is "
        "0, leaves consult the table too.",
    ),
    "futility_damping": search_setting(
        30,
        "A node that reverse futility pruning ends returns a score this many percent nearer beta.",
    ),
    "damping": search_setting(
        60,
        "A cut-off's score is moved toward beta by this percentage * 2 / (plies left + 2).",
    ),
    "late_pruning": search_setting(
        12,
        "Late-move pruning: 2 + this * plies left / 10 moves are tried, and twice as many at PV "
        "nodes.",
    ),
    "rank_pruning": search_setting(
        44,
        "A move is not tried if it ranks more than this * (plies left + 2) below the best, or "
        "twice that at PV nodes.",
    ),
    "rank_margin": search_setting(
        74,
        "That limit on rank is widened by this much.",
    ),
    "slack_pruning": search_setting(
        33,
        "The limit on rank narrows by this much for each 200 points that the static eval is below "
        "alpha, up to 400 points. It widens likewise for up to 200 points above. Unless this is "
        "0, PV nodes get a static eval too.",
    ),
    "spread_pruning": search_setting(
        60,
        "The limit on rank narrows by this percentage of the policy's spread, which grows as "
        "the policy is less sure of its best move.",
    ),
    "late_reduction": search_setting(
        50,
        "Late-move reduction: a late move loses this many hundredths of ln(plies left + 1) * "
        "ln(move number) plies.",
    ),
    "rank_reduction": search_setting(
        19,
        "A move loses this many hundredths of ln(plies left + 1) plies more for each logit that it "
        "ranks below the best move.",
    ),
    "slack_reduction": search_setting(
        15,
        "The reduction grows by this depth for each 200 points that the static eval is below "
        "alpha, up to 400 points. It shrinks likewise for up to 200 points above.",
    ),
    "spread_reduction": search_setting(
        12,
        "A late move loses this many hundredths of ln(plies left + 1) plies more for each logit of "
        "the policy's spread.",
    ),
    "child_reduction": search_setting(
        15,
        "The reduction grows by this depth for each 200 points that the static eval after the move "
        "is below alpha, up to 800 points. A move that is less than 100 below is reduced less.",
    ),
    "child_swing": search_setting(
        5,
        "The reduction shrinks by this depth for each doubling of the opponent's likely fall after "
        "the move. It needs child_reduction.",
    ),
    "idle_four_reduction": search_setting(
        11, "A four that builds nothing else is reduced by this further depth."
    ),
    "idle_four_rank": search_setting(
        300,
        "Such a four loses this much rank if it is five or more cells from the last two stones. "
        "The NNUE overrates those moves, and they would use up the depth.",
    ),
    "spare_four_calm": search_setting(
        52,
        "If each side can make a plain four on six cells or more, the swings of a node are lowered "
        "by this many sixteenths. Spare fours raise them everywhere, which would use up the depth. "
        "This does not affect child_reduction or child_swing.",
    ),
    "defence_cost": search_setting(
        6, "Fractional extension: a reply to a threat uses this depth in place of a whole ply."
    ),
    "attack_cost": search_setting(
        10, "Fractional extension: a three or a four uses this depth in place of a whole ply."
    ),
    "history": search_setting(
        112, "History heuristic: a move gains at most this much rank by causing cut-offs elsewhere."
    ),
    "counter_rank": search_setting(
        78,
        "The counter-move, which caused the latest cut-off after the same stone, gains this much "
        "rank.",
    ),
    "correction": search_setting(
        70,
        "Correction history keeps the mean error of the static eval after each stone. This "
        "percentage of it, at most 400 points, is added to the static eval.",
    ),
    "threat_correction": search_setting(
        32,
        "More correction histories go by each side's threats and by the last two stones. Each "
        "learns this many 1024ths of the remaining error for each ply searched, and for one more.",
    ),
    "aspiration": search_setting(
        21,
        "Aspiration windows: each depth starts with a window that reaches this far to either side "
        "of the last score.",
    ),
    "leaf_fours": search_setting(40, "One quiescence search tries at most this many fours."),
    "threat_share": search_setting(4, "VCT gets this percentage of the nodes."),
}
SEARCH_SETTINGS = values_of(ALPHA_BETA)
# These must stay as they are, since the random openings of matches depend on them.
UNLINKED_SETTINGS = dict.fromkeys(SEARCH_SETTINGS, 0) | {
    "futility": 70,
    "razoring": 146,
    "threat_margin": 178,
    "late_pruning": 13,
    "rank_pruning": 58,
    "late_reduction": 49,
    "rank_reduction": 19,
    "slack_reduction": 12,
    "idle_four_reduction": 11,
    "idle_four_rank": 300,
    "defence_cost": 6,
    "attack_cost": 11,
    "history": 118,
    "counter_rank": 72,
    "correction": 64,
    "aspiration": 21,
    "leaf_fours": 25,
    "threat_share": 5,
}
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
    "nnue": UNLINKED_SETTINGS,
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

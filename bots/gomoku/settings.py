"""The tuned numbers of the Gomoku searches, and the strength levels."""

from entrant.bots.settings import search_setting, values_of, with_defaults

# Depths are in sixteenths of a ply, and ranks are 64 to a logit. The defaults are for an NNUE.
ALPHA_BETA = {
    "futility": search_setting(70, "reverse futility pruning: the margin per ply left"),
    "razoring": search_setting(
        146, "razoring: a position this far behind, per ply left and one more, gets only VCF"
    ),
    "threat_margin": search_setting(
        178, "added to the futility margin when the opponent threatens a four-three or more"
    ),
    "late_pruning": search_setting(
        13,
        "late-move pruning: moves tried per ten plies left, beyond the first two; twice as many "
        "at a PV node",
    ),
    "rank_pruning": search_setting(
        58, "policy pruning: skip a move ranked this far below the best, per ply left and two more"
    ),
    "late_reduction": search_setting(
        49, "late-move reduction, in hundredths of ln(depth) * ln(move number) plies"
    ),
    "rank_reduction": search_setting(
        19, "further reduction, in hundredths of ln(depth) plies for each logit below the best move"
    ),
    "slack_reduction": search_setting(
        12,
        "further reduction for each 200 points that the static eval is below alpha, up to 400; as "
        "much less for up to 200 above",
    ),
    "idle_four_reduction": search_setting(
        11, "further reduction of a four that builds nothing else"
    ),
    "idle_four_rank": search_setting(
        300,
        "rank lost by such a four, five or more cells from the last two stones; the net overrates "
        "those",
    ),
    "defence_cost": search_setting(6, "the depth used by a reply to a threat; at least 1"),
    "attack_cost": search_setting(11, "the depth used by a three or a four; at least 1"),
    "history": search_setting(
        118, "history heuristic: the most rank that a move gains by cutoffs elsewhere"
    ),
    "counter_rank": search_setting(
        72, "counter-move heuristic: rank gained by the last cutoff after the same stone"
    ),
    "correction": search_setting(
        64,
        "correction history: the percentage of the static eval's mean error after the same stone "
        "that is added to it; at most 400 points",
    ),
    "aspiration": search_setting(21, "half the width of the first aspiration window at each depth"),
    "leaf_fours": search_setting(25, "the most fours that one VCF search tries"),
    "threat_share": search_setting(5, "the percentage of nodes for the VCT search"),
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
SETTINGS_BY_KIND = {"nnue": SEARCH_SETTINGS, "patterns": TABLE_SETTINGS}

MCTS = {
    "exploration": search_setting(150, "the constant of PUCT, in hundredths"),
    "caution": search_setting(
        20,
        "first-play urgency (FPU) reduction: how much worse than its parent an untried move is "
        "taken to be, in hundredths",
    ),
    "temperature": search_setting(
        0, "0 plays the most visited move; 100 samples in proportion to visits, for self-play"
    ),
}
PLAYOUTS = with_defaults(MCTS, {"exploration": 800, "caution": 0})
TREE_SETTINGS, PLAYOUT_SETTINGS = values_of(MCTS), values_of(PLAYOUTS)

LEVELS = {"Beginner": 1, "Easy": 2, "Medium": 4, "Hard": 8, "Max": 0}  # as depths; 0 is no limit

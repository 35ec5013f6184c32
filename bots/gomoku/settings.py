"""The tuned numbers of the Gomoku searches, and the strength levels."""

# docs/gomoku-search.md explains each one.
SEARCH_SETTINGS = {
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
SETTINGS_BY_KIND = {"nnue": SEARCH_SETTINGS, "patterns": TABLE_SETTINGS}

# In hundredths.
TREE_SETTINGS = {"exploration": 150, "caution": 20, "temperature": 0}
PLAYOUT_SETTINGS = {**TREE_SETTINGS, "exploration": 800, "caution": 0}

LEVELS = {"Beginner": 1, "Easy": 2, "Medium": 4, "Hard": 8, "Max": 0}  # as depths; 0 is no limit

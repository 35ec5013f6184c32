"""The tuned numbers of the Gomoku searches, and the strength levels."""

# docs/gomoku-search.md explains each one.
SEARCH_SETTINGS = {
    "futility": 70,
    "razoring": 110,
    "threat_margin": 60,
    "late_pruning": 25,
    "rank_pruning": 70,
    "late_reduction": 45,
    "rank_reduction": 15,
    "idle_four_reduction": 12,
    "defence_cost": 10,
    "attack_cost": 16,
    "history": 48,
    "aspiration": 40,
    "leaf_fours": 20,
    "threat_share": 10,
}

# In hundredths.
TREE_SETTINGS = {"exploration": 150, "caution": 20, "temperature": 0}
PLAYOUT_SETTINGS = {**TREE_SETTINGS, "exploration": 800, "caution": 0}

LEVELS = {"Beginner": 1, "Easy": 2, "Medium": 4, "Hard": 8, "Max": 0}  # as depths; 0 is no limit

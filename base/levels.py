"""The named levels of strength. An engine reads them before it greets, so this imports nothing."""

FULL_STRENGTH = 100
LEVELS = {"Beginner": 10, "Easy": 30, "Medium": 50, "Hard": 70, "Max": FULL_STRENGTH}

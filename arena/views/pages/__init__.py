"""Self-contained web pages: a game's replay, and a run's ratings."""

"""Referees, player processes, matches and their statistics. Knows no bot's insides."""

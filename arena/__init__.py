"""Referees, player processes, matches and their statistics. Knows no bot's insides."""

import entrant.base  # noqa: F401  # it keeps the old names working

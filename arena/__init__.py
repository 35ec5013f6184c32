"""Referees, player processes, matches and their statistics, for bots of any make."""

import entrant.base  # noqa: F401  # it keeps the old names working

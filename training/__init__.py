"""Offline drivers that make models."""

import entrant.base  # noqa: F401  # it keeps the old names working

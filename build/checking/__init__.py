"""Checks anyone's bundle as its contest would run it."""

import entrant.base  # noqa: F401  # it keeps the old names working

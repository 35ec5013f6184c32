"""Compiled rules, search and evaluation. Knows nothing of framing, files or processes."""

import entrant.base  # noqa: F401  # it keeps the old names working

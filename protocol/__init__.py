"""Each game's wire format and records, and the loop that hosts an engine."""

import entrant.base  # noqa: F401  # it keeps the old names working

"""Players: an engine, a model and a time budget. Knows nothing of wire formats."""

import entrant.base  # noqa: F401  # it keeps the old names working

"""The public Python API."""

import entrant.base  # noqa: F401  # it keeps the old names working

"""Each game's side of making and checking a bundle."""

import entrant.base  # noqa: F401  # it keeps the old names working

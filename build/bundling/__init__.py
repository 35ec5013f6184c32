"""Each game's side of making and checking a bundle: its ``Bundling``, in a module of its name."""

import entrant.base  # noqa: F401  # it keeps the old names working

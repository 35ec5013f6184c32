"""Each contest's side of making and checking a bundle: its ``Target``, in a module of its name."""

import entrant.base  # noqa: F401  # it keeps the old names working

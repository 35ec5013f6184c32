"""Makes bundles: a bot with all that it needs, in the form that a contest or a GUI takes."""

import entrant.base  # noqa: F401  # it keeps the old names working

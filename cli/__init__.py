"""The ``entrant`` command: one small module per subcommand."""

import entrant.base  # noqa: F401  # it keeps the old names working

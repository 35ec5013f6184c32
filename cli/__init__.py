"""The ``entrant`` command: one small module per subcommand."""

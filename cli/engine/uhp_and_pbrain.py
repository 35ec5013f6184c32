"""The engines as executables of their own."""

import sys

from entrant.cli.main import main


def uhp() -> int:
    """``entrant-uhp``, for GUIs that take only an executable."""
    return main(["engine", "hive", *sys.argv[1:]])


def pbrain() -> int:
    """``pbrain-entrant``, since Gomocup managers know the protocol by that prefix."""
    return main(["engine", "gomoku", *(word for word in sys.argv[1:] if word != "--force-utf8")])

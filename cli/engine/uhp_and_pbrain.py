"""The engines as executables of their own."""

import os
import sys

from entrant.bots.strength import flags_in_name
from entrant.cli.main import main


def uhp() -> int:
    """``entrant-uhp``, for GUIs that take only an executable."""
    return main(["engine", "hive", *_flags()])


def pbrain() -> int:
    """``pbrain-entrant``, since Gomocup managers know the protocol by that prefix."""
    return main(["engine", "gomoku", *(word for word in _flags() if word != "--force-utf8")])


def _flags() -> list[str]:
    return [*flags_in_name(os.path.basename(sys.argv[0])), *sys.argv[1:]]

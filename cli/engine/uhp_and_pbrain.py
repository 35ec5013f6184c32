"""The engines as executables of their own."""

import os
import sys

from entrant.protocol.host.head_start import greet


def uhp() -> int:
    """Run ``entrant-uhp``, which is for GUIs that take only an executable."""
    return _run("hive", "entrant-uhp", sys.argv[1:])


def pbrain() -> int:
    """Run ``pbrain-entrant``. Gomocup managers recognise the protocol by that prefix."""
    flags = [word for word in sys.argv[1:] if word != "--force-utf8"]
    return _run("gomoku", "pbrain-entrant", flags)


def _run(game: str, usual_name: str, flags: list[str]) -> int:
    name = os.path.basename(sys.argv[0])
    if name.removesuffix(".exe") == usual_name:
        greet(game, *flags)
    from entrant.bots.strength import flags_in_name
    from entrant.cli.main import main

    return main(["engine", game, *flags_in_name(name), *flags])

"""What the engine says first, and to ``info``. See ``host/head_start.py``."""

from entrant.base.version import VERSION

BOTS = ("default", "tables", "original", "extended", "random")
INFO = (f"id entrant {VERSION}", "Mosquito;Ladybug;Pillbug")


def early_reply(waiting_line: object) -> list[str]:
    return [*INFO, "ok"]

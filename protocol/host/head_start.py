"""Greets a manager before the engine is loaded, which takes several times as long as Python does.

An engine does so only if none of its flags can be refused, which rules out a user's model or bot.
The handler later gives the same reply as usual, and ``Stdio`` leaves out what has been sent. A game
takes part by a module ``protocol/GAME/greeting.py``, with a function ``early_reply`` and the names
of its ``BOTS``. Neither that module nor this one may import anything slow, such as ``typing``.
"""

import _signal  # type: ignore[import-not-found]
import io
import os
import sys
from importlib import import_module

from entrant.protocol.host.sure_flags import are_sure

# Our arena sets it. It allows for a slow start, and its clocks may be shorter than the loading.
FALLBACKS_VARIABLE = "ENTRANT_FALLBACKS"

reader: io.BufferedReader | None = None  # of stdin, once that has been looked at
sent: list[str] = []


def greet(game: str, *flags: str) -> None:
    """Send the game's greeting, or its answer to a first line that is already waiting."""
    if FALLBACKS_VARIABLE in os.environ or os.isatty(0) or not game.isidentifier():
        return
    try:
        greeting = import_module(f"entrant.protocol.{game}.greeting")
        if are_sure(flags, greeting.BOTS) and (reply := greeting.early_reply(_waiting_line)):
            _signal.signal(_signal.SIGINT, _signal.SIG_IGN)  # a cancel, until the loop takes them
            with open(os.dup(1), "wb") as output:  # so that Windows adds no carriage returns
                output.write("".join(f"{line}\n" for line in reply).encode())
            sent[:] = reply
    except (ModuleNotFoundError, OSError):  # the usual start deals with either
        pass


def _waiting_line() -> bytes:
    """Look at the first line without taking it. Waiting for one would put off the loading."""
    global reader
    if not _has_input():
        return b""
    reader = os.fdopen(os.dup(0), "rb")
    line, whole, _ = reader.peek().partition(b"\n")
    return line.strip() if whole else b""


def _has_input() -> bool:
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))[0])
    import select

    return bool(select.select([0], [], [], 0)[0])

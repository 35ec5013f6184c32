"""The ``entrant`` command as a walk through the docs runs it: smaller, and with nobody at the desk.

Of two equal flags the later one counts, so a command is made small by adding flags to its end.
"""

import os
import signal
import sys
import webbrowser
from urllib.request import ProxyHandler, build_opener

SHORT_GAMES = {"hive": "--max-moves 12", "gomoku": "--max-moves 30"}
SMALL = {
    "analyse": "--nodes 500",
    "bundle": "",
    "check": "",
    "games": "",
    "match": "--games 2 --nodes 100 --time 30",
    "play": "--nodes 100",
    "ratings": "",
    "replay": "",
    "resume": "",
    "train": "--iterations 2",
    "ui": "--port 0",
}


def smaller(arguments):
    command, *rest = arguments
    if command not in SMALL:
        sys.exit(f"{__file__} must say how to make entrant {command} small")
    more = SHORT_GAMES.get(rest[0], "") if command == "match" else ""
    return [*arguments, *SMALL[command].split(), *more.split()]


def visit_and_press_ctrl_c(url):
    """Stand in for the browser and for its user."""
    try:
        with build_opener(ProxyHandler({})).open(url) as page:
            assert b"<title>" in page.read()
    except Exception as error:
        print(f"the page did not load: {error!r}", flush=True)
        os._exit(1)
    os.kill(os.getpid(), signal.SIGINT)


def main():
    from entrant.cli.start import main as entrant

    if not os.environ.get("FULL_SIZE"):
        sys.argv[1:] = smaller(sys.argv[1:])
    webbrowser.open = visit_and_press_ctrl_c
    return entrant()

"""Names the usual mistake behind a failed check, from the bot's last words."""

import re
from collections.abc import Callable
from pathlib import Path

from entrant.arena.checks import Finding
from entrant.base.errors import CheckFailedError
from entrant.protocol.host.streams import WARNING_PREFIX

NOTE_PREFIX = "entrant: note: "  # with which a contest's host names a mistake that it knows
_SHOWN_CHARS = 300
_ADVICE = {
    r"No module named '?([\w.]+)": (
        "the module {} is neither in the bundle nor in the target environment"
    ),
    r"Library (\S+) \(which is needed by .*not found": "{} is not in the bundle, nor in Windows",
    r"loading shared libraries: (\S+):": "{} is not in the bundle",
    r"version `?(GLIBC(?:XX)?_[\d.]+)'? not found": "it needs {}; build it for an older system",
    r"FileNotFoundError.*: '([^/\\].*)'": (
        "{} is not in the bundle, or is looked for in the working folder and not beside the bot"
    ),
    r"FileNotFoundError.*: '(.*)'": (
        "{} is not in the bundle, and the target environment has only that"
    ),
    r"(python\d+\.dll).*not (?:be )?found": (
        "{} is not in the bundle, nor in the target environment"
    ),
}


def finding_of(name: str, check: Callable[[], str]) -> Finding:
    """Run a check that returns what it saw, or raises CheckFailedError."""
    try:
        return Finding(name, True, check())
    except CheckFailedError as error:
        return Finding(name, False, str(error))


def note_in(stderr: str) -> str | None:
    """Return the last mistake that the contest's host has named, if any."""
    notes = [line for line in stderr.splitlines() if line.startswith(NOTE_PREFIX)]
    return notes[-1].removeprefix(NOTE_PREFIX) if notes else None


def cause_in(stderr: str) -> str:
    """Quote the last line of a failed bot's stderr, with advice if the mistake is a usual one."""
    lines = [line for line in stderr.splitlines() if line.strip() and not note_in(line)]
    if not lines:
        return note_in(stderr) or ""
    last = lines[-1].strip().removeprefix(WARNING_PREFIX).removeprefix("entrant: ")
    places = re.findall(r'File "([^"<]+)", line (\d+)', stderr)
    place = f" ({Path(places[-1][0]).name}, line {places[-1][1]})" if places else ""
    words = [f"stderr ends: {last[:_SHOWN_CHARS]}{place}", note_in(stderr) or advice_on(stderr)]
    return "; ".join(filter(None, words))


def advice_on(output: str) -> str:
    """Name the usual mistake that a traceback or a bot's stderr points to, if any."""
    advice = (
        text.format(found[-1])
        for pattern, text in _ADVICE.items()
        if (found := re.findall(pattern, output))
    )
    return next(advice, "")

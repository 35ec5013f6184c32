"""From a failed bot's last words to the usual mistake."""

import re
from pathlib import Path

from entrant.protocol.host.streams import WARNING_PREFIX
from entrant.protocol.kore.submission import NOTE_PREFIX

_SHOWN_CHARS = 300
_ADVICE = {
    r"No module named '?([\w.]+)": "the module {} is neither in the bundle nor on the far side",
    r"Library (\S+) \(which is needed by .*not found": "{} is not in the bundle, nor in Windows",
    r"loading shared libraries: (\S+):": "{} is not in the bundle",
    r"version `?(GLIBC(?:XX)?_[\d.]+)'? not found": "it needs {}; build it for an older system",
    r"FileNotFoundError.*: '([^/\\].*)'": (
        "{} is not in the bundle, or is looked for in the working folder and not beside the bot"
    ),
    r"FileNotFoundError.*: '(.*)'": "{} is not in the bundle, and the far side has only that",
    r"(python\d+\.dll).*not (?:be )?found": "{} is not in the bundle, nor on the far side",
}


def note_in(stderr: str) -> str | None:
    """What the host of a Kaggle submission has made of it."""
    notes = [line for line in stderr.splitlines() if line.startswith(NOTE_PREFIX)]
    return notes[-1].removeprefix(NOTE_PREFIX) if notes else None


def cause_in(stderr: str) -> str:
    lines = [line for line in stderr.splitlines() if line.strip() and not note_in(line)]
    if not lines:
        return note_in(stderr) or ""
    last = lines[-1].strip().removeprefix(WARNING_PREFIX).removeprefix("entrant: ")
    places = re.findall(r'File "([^"<]+)", line (\d+)', stderr)
    place = f" ({Path(places[-1][0]).name}, line {places[-1][1]})" if places else ""
    advice = (
        text.format(found[-1])
        for pattern, text in _ADVICE.items()
        if (found := re.findall(pattern, stderr))
    )
    words = [f"stderr ends: {last[:_SHOWN_CHARS]}{place}", note_in(stderr) or next(advice, "")]
    return "; ".join(filter(None, words))

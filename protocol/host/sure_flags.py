"""Recognises the engine flags that cannot be refused, without loading the parser or the game."""

import os

from entrant.base.levels import FULL_STRENGTH, LEVELS
from entrant.base.limits import MAX_THREADS

_SURE_HASH_MB = 1024  # the system may have no memory for a larger table
_RANGES = {
    "--seed": range(1 << 64),
    "--threads": range(1, MAX_THREADS + 1),
    "--hash": range(1, _SURE_HASH_MB + 1),
    "--strength": range(FULL_STRENGTH + 1),
}
_MAX_DIGITS = 20


def are_sure(flags: tuple[str, ...], bots: tuple[str, ...]) -> bool:
    """Tell whether an engine is sure to accept these flags, given the bots that it always has.

    False says only that the parser must decide. A log file is created, as the engine would do.
    """
    words, log = iter(flags), None
    for word in words:
        if word == "--finish-searches":
            continue
        flag, joined, value = word.partition("=")
        value = value if joined else next(words, "")
        if flag == "--log" and value[:1] not in ("", "-"):
            log = value
        elif not _is_sure(flag, value, bots):
            return False
    return log is None or _can_append(log)


def _is_sure(flag: str, value: str, bots: tuple[str, ...]) -> bool:
    if flag == "--bot":
        return value in bots
    if flag == "--level":
        return value.capitalize() in LEVELS
    is_number = value.isascii() and value.isdigit() and len(value) <= _MAX_DIGITS
    return is_number and int(value) in _RANGES.get(flag, ())


def _can_append(path: str) -> bool:
    if os.path.exists(path) and not os.path.isfile(path):  # closing a pipe would end its reader
        return False
    try:
        open(path, "ab").close()
    except OSError:
        return False
    return True

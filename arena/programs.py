"""Finds the program that a command's first word stands for."""

import os
import shutil
import sys

from entrant.base.files import read_start

_WINDOWS_SUFFIXES = (".com", ".exe", ".bat", ".cmd")


def which(word: str, path: str | None = None) -> str | None:
    """Find a program that this system can start, by its name on the ``path`` or by its own path.

    On Windows ``shutil.which`` takes any file for a program, and before Python 3.12 it does not
    find ``bots\\mine.exe`` by ``bots\\mine``.
    """
    if sys.platform != "win32":
        return shutil.which(word, path=path)
    if os.path.dirname(word):
        places = [word, *(word + suffix for suffix in _WINDOWS_SUFFIXES)]
    else:
        places = [shutil.which(word, path=path) or ""]
    return next(filter(_starts_on_windows, places), None)


def _starts_on_windows(file: str) -> bool:
    return os.path.isfile(file) and (
        file.lower().endswith(_WINDOWS_SUFFIXES) or read_start(file, 2) == b"MZ"
    )

"""Finds the first file of a Kaggle submission."""

import os
from collections.abc import Callable

from entrant.base.errors import InputError, quote
from entrant.protocol.archives import unpack
from entrant.protocol.kaggle.host import ENTRY


def entry_file(path: str, make_folder: Callable[[], str]) -> str:
    """Return the path of the file to load, given it, its folder, or an archive to unpack."""
    if os.path.isdir(path):
        return os.path.join(path, ENTRY)
    if path.lower().endswith(".py"):
        return path
    names = unpack(path, folder := make_folder())
    if ENTRY not in names:
        nested = [name for name in names if name.endswith(f"/{ENTRY}")]
        found = f", not at {quote(nested[0])}" if nested else ""
        raise InputError(f"{path}: {ENTRY} must be at the archive's root{found}")
    return os.path.join(folder, ENTRY)
